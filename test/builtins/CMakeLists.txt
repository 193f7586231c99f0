shale_test(builtins BY_RUNNER HLSL)
