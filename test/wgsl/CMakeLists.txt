shale_test(wgsl shale-test-runners)
