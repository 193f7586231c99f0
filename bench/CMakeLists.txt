find_package(benchmark CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_library(shale-bench-common OBJECT)
shale_add_folders(shale-bench-common common)
shale_warnings(shale-bench-common)
target_include_directories(shale-bench-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shale-bench-common PUBLIC shale::shale)
# For allocations.cpp, which needs the library to be static.
target_link_options(shale-bench-common INTERFACE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)

add_library(shale-bench-peer OBJECT peer/peer.cpp)
shale_warnings(shale-bench-peer)
target_include_directories(shale-bench-peer PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shale-bench-peer PUBLIC shale::shale shale-khronos)

add_executable(shale-count)
shale_add_folders(shale-count count)
shale_internals(shale-count)
target_link_libraries(shale-count PRIVATE shale-bench-common)
target_compile_definitions(shale-count PRIVATE SHALE_PROFILE_DIR="${PROJECT_BINARY_DIR}/profiles")

add_executable(shale-bench)
shale_add_folders(shale-bench time)
target_sources(shale-bench PRIVATE time/workloads/scalar.cpp)
set_source_files_properties(time/workloads/scalar.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
shale_warnings(shale-bench)
target_link_libraries(shale-bench PRIVATE
  shale-bench-common shale-bench-peer shale::gl shale::cpu
  benchmark::benchmark glm::glm GLEW::GLEW OpenGL::OpenGL)
target_compile_definitions(shale-bench PRIVATE
  SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHALE_COMPILER="${CMAKE_CXX_COMPILER}")

# This measures the examples' shaders, and checks each twin with the tests' Vulkan runner.
if(TARGET shale-test-runners AND TARGET shale-viewer-shaders)
  find_file(SHALE_RADV_MANIFEST NAMES radeon_icd.${CMAKE_SYSTEM_PROCESSOR}.json radeon_icd.json
            PATH_SUFFIXES share/vulkan/icd.d DOC "The file that names RADV to Vulkan's loader")
  add_executable(shale-machine-code)
  shale_add_folders(shale-machine-code machine)
  shale_warnings(shale-machine-code)
  target_link_libraries(shale-machine-code PRIVATE
    shale-bench-common shale-bench-peer shale-test-runners shale-viewer-shaders)
  target_compile_options(shale-machine-code PRIVATE -Wno-missing-field-initializers)
  target_compile_definitions(shale-machine-code PRIVATE
    SHALE_RADV_MANIFEST="${SHALE_RADV_MANIFEST}" SHALE_LAVAPIPE_MANIFEST="${SHALE_LAVAPIPE_MANIFEST}"
    SHALE_LISTING_DIR="${PROJECT_BINARY_DIR}/listings")
endif()

add_executable(shale-library-shaders arb/library.cpp)
shale_warnings(shale-library-shaders)
target_link_libraries(shale-library-shaders PRIVATE shale::shale)
target_compile_options(shale-library-shaders PRIVATE -O0)
