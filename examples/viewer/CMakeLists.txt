find_package(glfw3 3.3 CONFIG QUIET)
pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
# Doubles, so that a small mesh far from its origin keeps its shape.
pkg_check_modules(TINYOBJ QUIET IMPORTED_TARGET tinyobjloader_double)
if(NOT glfw3_FOUND OR NOT IMGUI_FOUND OR NOT TINYOBJ_FOUND)
  message(STATUS "Skipping shale-viewer, which needs GLFW, Dear ImGui and tinyobjloader")
  return()
endif()
find_package(CLI11 CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(shale-viewer
  main.cpp materials.cpp obj.cpp panels.cpp polygon.cpp scene.cpp window.cpp)
shale_warnings(shale-viewer)
target_compile_definitions(shale-viewer PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_link_libraries(shale-viewer PRIVATE shale-example-common CLI11::CLI11
  PkgConfig::IMGUI PkgConfig::TINYOBJ glfw OpenGL::OpenGL ${CMAKE_DL_LIBS})
# Flags are parsed once, and optimizing CLI11 takes longer than building an example.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
