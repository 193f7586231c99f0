shale_test(threads)
