find_package(CLI11 CONFIG REQUIRED)
pkg_check_modules(GRAPHVIZ REQUIRED IMPORTED_TARGET libgvc)

# The report's style and script are kept as what they are, and compiled in as text.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)
file(READ report.html report_page)
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"page(@report_page@)page\"" @ONLY)

add_executable(shale-opt main.cpp comparison.cpp report.cpp steps.cpp translate.cpp)
shale_internals(shale-opt)
target_include_directories(shale-opt PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(shale-opt PRIVATE SHALE_VERSION="${PROJECT_VERSION}")
target_link_libraries(shale-opt PRIVATE shale CLI11::CLI11 PkgConfig::GRAPHVIZ)
if(SHALE_BUILD_CROSS)
  target_link_libraries(shale-opt PRIVATE shale::cross)
  set_source_files_properties(translate.cpp PROPERTIES COMPILE_DEFINITIONS SHALE_HAS_CROSS)
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # it only parses flags
install(TARGETS shale-opt)
