find_package(spirv_cross_c_shared CONFIG QUIET)
if(NOT spirv_cross_c_shared_FOUND)
  message(FATAL_ERROR "shale::cross needs SPIRV-Cross's shared C library, which Debian has as "
          "libspirv-cross-c-shared-dev. To build without it, set SHALE_BUILD_CROSS=OFF.")
endif()
add_library(shale-cross)
shale_add_folders(shale-cross .)
add_library(shale::cross ALIAS shale-cross)
shale_internals(shale-cross)
set_target_properties(shale-cross PROPERTIES EXPORT_NAME cross
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(shale-cross PUBLIC shale PRIVATE spirv-cross-c-shared)
