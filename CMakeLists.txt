cmake_minimum_required(VERSION 3.21)
project(shale VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Write GPU shaders as ordinary C++")

option(SHALE_BUILD_GL "Build the OpenGL runtime, shale::gl" ON)
option(SHALE_BUILD_CROSS "Build shale::cross, which needs SPIRV-Cross" ${PROJECT_IS_TOP_LEVEL})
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
  # The recorder knows the library's own lines by this prefix, and blames the user's instead.
  # ccache may hand the compiler relative paths.
  foreach(folder src backends)
    file(RELATIVE_PATH relative ${CMAKE_BINARY_DIR} ${shale_SOURCE_DIR}/${folder})
    target_compile_options(${target} PRIVATE
      "-fmacro-prefix-map=${shale_SOURCE_DIR}/${folder}/=<shale>/" "-fmacro-prefix-map=${relative}/=<shale>/")
  endforeach()
  shale_warnings(${target})
endfunction()

# Compiles the sources of each folder as one unit. Most of a file's time goes on its headers, so
# this is several times quicker.
function(shale_add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

add_subdirectory(src)
add_subdirectory(backends)
if(SHALE_BUILD_GL)
  add_subdirectory(src/runtime)
endif()
if(SHALE_BUILD_CROSS)
  add_subdirectory(src/cross)
endif()
if(SHALE_BUILD_TOOL)
  add_subdirectory(src/tool)
endif()
include(cmake/Install.cmake)

if((SHALE_BUILD_TESTS OR SHALE_BUILD_BENCH) AND SHALE_BUILD_GL)
  include(cmake/Khronos.cmake)
endif()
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
