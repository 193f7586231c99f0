shale_test(textures BY_RUNNER HLSL)
