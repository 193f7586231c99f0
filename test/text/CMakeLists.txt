shale_test(text)
shale_internals(test-text)
