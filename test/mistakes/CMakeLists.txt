find_program(SHALE_GXX NAMES g++-12 g++ REQUIRED)
shale_test(mistakes)
target_compile_definitions(test-mistakes PRIVATE SHALE_GXX="${SHALE_GXX}")
