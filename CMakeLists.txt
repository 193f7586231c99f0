cmake_minimum_required(VERSION 3.21)
project(shale VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Write GPU shaders as ordinary C++")

option(SHALE_BUILD_GL "Build the OpenGL runtime, shale::gl" ON)
option(SHALE_BUILD_TOOL "Build shale-opt, which needs Graphviz and CLI11" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_WERROR "Treat warnings in Shale's own code as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/ShaleGenerate.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Gives one of this project's targets its warnings.
function(shale_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion $<$<BOOL:${SHALE_WERROR}>:-Werror>)
endfunction()

# Lets one of this project's targets include the library's own headers.
function(shale_internals target)
  target_include_directories(${target} PRIVATE ${shale_SOURCE_DIR}/src ${shale_SOURCE_DIR}/backends)
  shale_warnings(${target})
endfunction()

add_subdirectory(src)
add_subdirectory(backends)
if(SHALE_BUILD_TOOL)
  add_subdirectory(src/tool)
endif()
include(cmake/Install.cmake)

if(SHALE_BUILD_EXAMPLES AND SHALE_BUILD_GL)
  add_subdirectory(examples)
endif()
if(SHALE_BUILD_TESTS AND SHALE_BUILD_GL)
  enable_testing()
  add_subdirectory(test)
endif()
if(SHALE_BUILD_BENCH AND SHALE_BUILD_GL)
  add_subdirectory(bench)
endif()
