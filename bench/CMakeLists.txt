find_package(benchmark CONFIG REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_library(shale-bench-common OBJECT)
shale_add_folders(shale-bench-common common)
shale_warnings(shale-bench-common)
target_include_directories(shale-bench-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shale-bench-common PUBLIC shale::shale)
# For allocations.cpp, which needs the library to be static.
target_link_options(shale-bench-common INTERFACE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)

add_executable(shale-count)
shale_add_folders(shale-count count)
shale_internals(shale-count)
target_link_libraries(shale-count PRIVATE shale-bench-common)
target_compile_definitions(shale-count PRIVATE SHALE_PROFILE_DIR="${PROJECT_BINARY_DIR}/profiles")

add_executable(shale-bench)
shale_add_folders(shale-bench time)
shale_warnings(shale-bench)
target_link_libraries(shale-bench PRIVATE
  shale-bench-common shale::gl shale-khronos benchmark::benchmark GLEW::GLEW OpenGL::OpenGL)
target_compile_definitions(shale-bench PRIVATE
  SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHALE_COMPILER="${CMAKE_CXX_COMPILER}")
