shale_test(executor)
