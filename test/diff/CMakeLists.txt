shale_test(diff BY_RUNNER HLSL)
