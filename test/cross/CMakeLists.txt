if(SHALE_BUILD_CROSS)
  find_package(nlohmann_json CONFIG REQUIRED)
  shale_test(cross shale::cross nlohmann_json::nlohmann_json BY_RUNNER RUNNERS hlsl)
endif()
