find_package(CLI11 CONFIG REQUIRED)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc)
pkg_check_modules(SPIRV_TOOLS REQUIRED IMPORTED_TARGET SPIRV-Tools)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)

# The report's style and scripts are kept as what they are, and compiled in as one page.
function(read_page_part name variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  file(READ page/${name} text)
  set(${variable} "${${variable}}${text}" PARENT_SCOPE)
endfunction()
read_page_part(report.css style)
foreach(name model selection outline source shader graph program story steps controls)
  read_page_part(${name}.js script)
endforeach()
read_page_part(report.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"page(@page@)page\"" @ONLY)

add_executable(shale-opt main.cpp report.cpp translate.cpp
  call_graph.cpp comparison.cpp listing.cpp reasons.cpp rows.cpp sources.cpp steps.cpp)
set_target_properties(shale-opt PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(main.cpp report.cpp translate.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
shale_internals(shale-opt)
target_include_directories(shale-opt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(shale-opt PRIVATE SHALE_VERSION="${PROJECT_VERSION}")
target_link_libraries(shale-opt PRIVATE shale CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::GRAPHVIZ
  PkgConfig::SPIRV_TOOLS)
if(SHALE_BUILD_CROSS)
  target_link_libraries(shale-opt PRIVATE shale::cross)
  set_source_files_properties(translate.cpp PROPERTIES COMPILE_DEFINITIONS SHALE_HAS_CROSS)
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # it only parses flags
install(TARGETS shale-opt)
