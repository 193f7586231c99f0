cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(SHALE_URL)
  include(FetchContent)
  FetchContent_Declare(shale GIT_REPOSITORY ${SHALE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(shale)
else()
  find_package(shale 0.1 CONFIG REQUIRED COMPONENTS gl)
  add_executable(draws draws.cpp)
  target_link_libraries(draws PRIVATE shale::gl)
endif()

add_executable(compiles compiles.cpp)
target_link_libraries(compiles PRIVATE shale::shale)

shale_generate(shaders SOURCES generator.cpp DEPENDS uniform-name.txt
               HEADER generated/shaders.hpp NAMESPACE game::shaders DIRECTORY "shader files")
target_compile_definitions(shaders-generator PRIVATE
  NAME_FILE="${CMAKE_CURRENT_SOURCE_DIR}/uniform-name.txt")

add_executable(product product.cpp)
target_link_libraries(product PRIVATE shaders)
target_compile_options(product PRIVATE -fno-exceptions -Wall -Wextra -Wconversion -Werror)
set_target_properties(product PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
