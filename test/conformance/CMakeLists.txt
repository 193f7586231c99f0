shale_test(conformance BY_RUNNER HLSL)
