shale_test(optimizer)
shale_internals(test-optimizer)
