find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.hpp REQUIRED)
shale_add_folders(shale arb printer glsl wgsl spirv)
target_include_directories(shale SYSTEM PRIVATE ${SPIRV_HEADERS_DIR})
