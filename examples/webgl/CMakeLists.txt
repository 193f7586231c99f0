find_package(nlohmann_json CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "Skipping shale-webgl, which needs nlohmann/json")
  return()
endif()
find_package(CLI11 CONFIG REQUIRED)

file(READ page.html page)
file(CONFIGURE OUTPUT page.inc CONTENT [[R"page(@page@)page"]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)

add_executable(shale-webgl webgl.cpp)
shale_warnings(shale-webgl)
target_include_directories(shale-webgl PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(shale-webgl PRIVATE shale::shale CLI11::CLI11 nlohmann_json::nlohmann_json)
# It runs once, and optimizing its two libraries takes far longer than that.
target_compile_options(shale-webgl PRIVATE -O0)
