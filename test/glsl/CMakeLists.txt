shale_test(glsl BY_RUNNER)
