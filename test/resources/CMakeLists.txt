shale_test(resources BY_RUNNER HLSL)
