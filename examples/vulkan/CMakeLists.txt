find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND)
  message(STATUS "Skipping shale-vulkan, which needs the Vulkan loader and headers")
  return()
endif()
find_package(CLI11 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)

# What any small Vulkan program needs. shale-renderer uses it too.
add_library(shale-example-vulkan STATIC device.cpp descriptors.cpp canvas.cpp)
shale_warnings(shale-example-vulkan)
# Vulkan's structs are meant to be zero wherever they are not named.
target_compile_options(shale-example-vulkan PUBLIC -Wno-missing-field-initializers)
target_include_directories(shale-example-vulkan PUBLIC ..)
target_link_libraries(shale-example-vulkan PUBLIC shale::shale Vulkan::Vulkan)

add_executable(shale-vulkan main.cpp bindings.cpp passes.cpp)
shale_warnings(shale-vulkan)
target_link_libraries(shale-vulkan PRIVATE shale-example-vulkan CLI11::CLI11 glm::glm)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
