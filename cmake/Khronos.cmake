# glslang and SPIRV-Tools, which the tests use as validators and the benchmarks as the peer.
include_guard(GLOBAL)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
add_library(shale-khronos INTERFACE)
target_link_libraries(shale-khronos INTERFACE
  glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
# glslang is built without the type information that this check of UBSan's needs.
target_compile_options(shale-khronos INTERFACE -fno-sanitize=vptr)
