shale_test(tool)
target_compile_definitions(test-tool PRIVATE SHALE_BUILD_CROSS=$<BOOL:${SHALE_BUILD_CROSS}>)
add_dependencies(test-tool shale-opt)
