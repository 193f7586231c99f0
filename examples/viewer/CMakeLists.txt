# The benchmarks measure these too. Shaders are recorded once, so optimizing only slows the build.
add_library(shale-viewer-shaders STATIC stages.cpp surface_shader.cpp)
shale_warnings(shale-viewer-shaders)
target_link_libraries(shale-viewer-shaders PUBLIC shale-example-common)
target_compile_options(shale-viewer-shaders PRIVATE -O0)

find_package(glfw3 3.3 CONFIG QUIET)
pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
# Doubles, so that a small mesh far from its origin keeps its shape.
pkg_check_modules(TINYOBJ QUIET IMPORTED_TARGET tinyobjloader_double)
pkg_check_modules(TINYGLTF QUIET IMPORTED_TARGET tinygltf)
if(NOT glfw3_FOUND OR NOT IMGUI_FOUND OR NOT TINYOBJ_FOUND OR NOT TINYGLTF_FOUND)
  message(STATUS "Skipping shale-viewer, which needs GLFW, Dear ImGui, tinyobjloader and tinygltf")
  return()
endif()
find_package(CLI11 CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(shale-viewer
  gltf.cpp gltf_file.cpp gltf_shapes.cpp gltf_surfaces.cpp main.cpp materials.cpp model.cpp obj.cpp
  panels.cpp polygon.cpp pose.cpp rebuild.cpp scene.cpp watcher.cpp window.cpp)
shale_warnings(shale-viewer)
target_compile_definitions(shale-viewer PRIVATE TINYOBJLOADER_USE_DOUBLE)
target_link_libraries(shale-viewer PRIVATE shale-viewer-shaders CLI11::CLI11
  PkgConfig::IMGUI PkgConfig::TINYGLTF PkgConfig::TINYOBJ glfw OpenGL::OpenGL ${CMAKE_DL_LIBS})
# Flags are parsed once, and shaders are recorded once. Optimizing either only slows the build.
set_source_files_properties(main.cpp materials.cpp PROPERTIES COMPILE_OPTIONS -O0)

# A watched file is built against the headers beside the viewer, and takes Shale's code from it.
file(RELATIVE_PATH bin_to_include ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
target_compile_definitions(shale-viewer PRIVATE
  SHALE_BIN_TO_INCLUDE="${bin_to_include}" SHALE_COMPILER="${CMAKE_CXX_COMPILER}")
set_target_properties(shale-viewer PROPERTIES ENABLE_EXPORTS ON)
if(NOT BUILD_SHARED_LIBS)
  target_link_options(shale-viewer PRIVATE LINKER:--whole-archive,$<TARGET_FILE:shale>,--no-whole-archive)
endif()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
install(TARGETS shale-viewer OPTIONAL)
