# An application that brings its own context, and uses an install that was built without EGL.
cmake_minimum_required(VERSION 3.21)
project(own-context LANGUAGES CXX)
find_package(shale CONFIG REQUIRED COMPONENTS gl)
find_package(glfw3 CONFIG REQUIRED)
add_executable(own-context main.cpp)
target_link_libraries(own-context PRIVATE shale::gl glfw)
