cmake_minimum_required(VERSION 3.21)
project(baker LANGUAGES CXX)

find_package(shale 0.1 CONFIG REQUIRED COMPONENTS cpu)
add_executable(bakes bakes.cpp)
target_link_libraries(bakes PRIVATE shale::cpu)
