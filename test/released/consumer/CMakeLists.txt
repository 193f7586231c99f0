# A user's project, which knows Shale only as an install.
cmake_minimum_required(VERSION 3.21)
project(released LANGUAGES CXX)
enable_testing()

find_package(shale 0.1 CONFIG REQUIRED COMPONENTS gl)
find_package(glm CONFIG REQUIRED)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-O0 -Wall -Wextra -Wconversion)

add_subdirectory(interface)
add_subdirectory(gallery)
add_subdirectory(package)
