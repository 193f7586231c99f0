find_package(benchmark CONFIG REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

add_executable(shale-bench)
shale_add_folders(shale-bench .)
shale_internals(shale-bench)
target_link_libraries(shale-bench PRIVATE shale::gl shale-khronos benchmark::benchmark GLEW::GLEW OpenGL::OpenGL)
target_compile_definitions(shale-bench PRIVATE
  SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHALE_COMPILER="${CMAKE_CXX_COMPILER}")
# For allocations.cpp, which needs the library to be static.
target_link_options(shale-bench PRIVATE LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)
