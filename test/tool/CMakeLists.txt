shale_test(tool)
add_dependencies(test-tool shale-opt)
