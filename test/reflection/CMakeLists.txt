find_package(nlohmann_json CONFIG REQUIRED)
shale_test(reflection shale-test-runners shale-khronos nlohmann_json::nlohmann_json)
shale_internals(test-reflection)
