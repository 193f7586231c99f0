shale_test(conformance)
