shale_test(faults)
shale_internals(test-faults)
add_dependencies(test-faults shale-opt)
find_package(nlohmann_json CONFIG REQUIRED)
target_link_libraries(test-faults PRIVATE nlohmann_json::nlohmann_json)
# The words that glslang knows are read from its library.
get_target_property(glslang_library glslang::MachineIndependent LOCATION)
target_compile_definitions(test-faults PRIVATE GLSLANG_LIBRARY="${glslang_library}"
                                               CXX_COMPILER="${CMAKE_CXX_COMPILER}")
