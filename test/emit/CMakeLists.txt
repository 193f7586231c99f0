shale_test(emit)
