cmake_minimum_required(VERSION 3.21)
project(translator LANGUAGES CXX)

find_package(shale 0.1 CONFIG REQUIRED COMPONENTS ${COMPONENTS})
shale_generate(shaders SOURCES generator.cpp CROSS HEADER shaders.hpp DIRECTORY files)

add_executable(product product.cpp)
target_link_libraries(product PRIVATE shaders)
