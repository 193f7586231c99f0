shale_test(resources BY_RUNNER)
