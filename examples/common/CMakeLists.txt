find_package(CLI11 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Each file of a page becomes a constant: player.js is player_js.
set(constants "")
foreach(file page.html controls.js player.js webgl2.js webgpu.js)
  file(READ page/${file} text)
  string(MAKE_C_IDENTIFIER ${file} name)
  string(APPEND constants "constexpr std::string_view ${name} = R\"page(${text})page\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
file(CONFIGURE OUTPUT page_files.inc CONTENT "@constants@" @ONLY)

# What needs no OpenGL.
add_library(shale-example-page STATIC flags.cpp page.cpp)
shale_warnings(shale-example-page)
target_include_directories(shale-example-page
  PUBLIC ${PROJECT_SOURCE_DIR}/examples PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(shale-example-page
  PUBLIC shale::shale PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# This runs once, and optimizing its two libraries takes longer than building an example.
target_compile_options(shale-example-page PRIVATE -O0)

add_library(shale-example-common STATIC app.cpp scene.cpp)
shale_warnings(shale-example-common)
target_link_libraries(shale-example-common PUBLIC shale-example-page shale::gl glm::glm)
# The gallery is also built for platforms that have no Highway.
if(TARGET shale::cpu)
  target_link_libraries(shale-example-common PRIVATE shale::cpu)
  target_compile_definitions(shale-example-common PRIVATE SHALE_HAS_CPU)
endif()
