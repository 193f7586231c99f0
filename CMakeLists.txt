cmake_minimum_required(VERSION 3.21)
project(shale VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Write GPU shaders as ordinary C++")

option(SHALE_BUILD_GL "Build the OpenGL runtime, shale::gl" ON)
if(WIN32 OR APPLE)
  set(egl_is_usual OFF)
else()
  set(egl_is_usual ON)
endif()
option(SHALE_USE_EGL "Let shale::gl make headless contexts, which needs EGL" ${egl_is_usual})
option(SHALE_BUILD_CROSS "Build shale::cross, which needs SPIRV-Cross" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_TOOL "Build shale-opt, which needs Graphviz and CLI11" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_BUILD_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SHALE_PORTABILITY_TESTS "Build what scripts/portability runs; needs SHALE_BUILD_GL=OFF" OFF)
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
find_package(Threads REQUIRED)

if(NOT MSVC AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set(shale_has_gnu_flags ON)
endif()
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fmacro-prefix-map=a=b SHALE_CAN_MAP_PATHS)

# Gives one of this project's targets its warnings, and what else its compiler needs to be told.
function(shale_warnings target)
  if(MSVC)
    # C5030 is an attribute for another compiler, which the standard says to ignore.
    target_compile_options(${target} PRIVATE
      /W3 /wd5030 /bigobj /utf-8 $<$<BOOL:${SHALE_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  elseif(shale_has_gnu_flags)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion $<$<BOOL:${SHALE_WERROR}>:-Werror>
      $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
  endif()
endfunction()

# Lets one of this project's targets include the library's own headers.
function(shale_internals target)
  target_include_directories(${target} PRIVATE ${shale_SOURCE_DIR}/src ${shale_SOURCE_DIR}/backends)
  # The recorder knows the library's own lines by their folder, and blames the user's instead.
  # This gives the folder one spelling, though ccache may hand the compiler relative paths.
  if(SHALE_CAN_MAP_PATHS)
    foreach(folder src backends)
      file(RELATIVE_PATH relative ${CMAKE_BINARY_DIR} ${shale_SOURCE_DIR}/${folder})
      target_compile_options(${target} PRIVATE
        "-fmacro-prefix-map=${shale_SOURCE_DIR}/${folder}/=<shale>/" "-fmacro-prefix-map=${relative}/=<shale>/")
    endforeach()
  endif()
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
  find_package(PkgConfig REQUIRED)
  add_subdirectory(src/tool)
endif()
include(cmake/Install.cmake)

if(SHALE_PORTABILITY_TESTS)
  enable_testing()
  add_subdirectory(test/portability)
endif()

# The rest draws in headless contexts.
if(NOT SHALE_BUILD_GL OR NOT SHALE_USE_EGL)
  return()
endif()
if(SHALE_BUILD_TESTS OR SHALE_BUILD_EXAMPLES)
  find_package(PkgConfig REQUIRED)
endif()
if(SHALE_BUILD_TESTS OR SHALE_BUILD_BENCH)
  include(cmake/Khronos.cmake)
endif()
if(SHALE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SHALE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(SHALE_BUILD_BENCH)
  add_subdirectory(bench)
endif()
