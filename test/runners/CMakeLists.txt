find_package(Vulkan REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
# A driver that is not found is missed when its tests run.
find_file(SHALE_LAVAPIPE_MANIFEST NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
          PATH_SUFFIXES share/vulkan/icd.d DOC "The file that names lavapipe to Vulkan's loader")
find_file(SHALE_SWIFTSHADER_MANIFEST vk_swiftshader_icd.json
          PATH_SUFFIXES lib/chromium DOC "The file that names SwiftShader to Vulkan's loader")

add_library(shale-test-runners STATIC)
shale_add_folders(shale-test-runners .)
shale_warnings(shale-test-runners)
shale_internals(shale-test-runners)
target_link_libraries(shale-test-runners
  PUBLIC shale-test-support Vulkan::Vulkan PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(shale-test-runners PRIVATE
  SHALE_LAVAPIPE_MANIFEST="${SHALE_LAVAPIPE_MANIFEST}"
  SHALE_SWIFTSHADER_MANIFEST="${SHALE_SWIFTSHADER_MANIFEST}")
if(SHALE_BUILD_CROSS)
  target_link_libraries(shale-test-runners PRIVATE shale::cross shale-khronos)
  target_compile_definitions(shale-test-runners PRIVATE SHALE_HAS_CROSS)
endif()
# Vulkan's structs are meant to be zero wherever they are not named.
target_compile_options(shale-test-runners PRIVATE -Wno-missing-field-initializers)

add_subdirectory(tests)
