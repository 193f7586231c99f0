# What scripts/portability builds for each platform. Nothing here needs a driver, or any library
# that is built for the platform other than its standard one.
if(SHALE_BUILD_GL)
  message(FATAL_ERROR "SHALE_PORTABILITY_TESTS needs SHALE_BUILD_GL=OFF")
endif()
set(tests ${PROJECT_SOURCE_DIR}/test)
find_package(glm CONFIG REQUIRED)

# Binutils 2.40 takes over ten minutes to link unoptimized code for Windows, and Debian's MinGW
# cannot be given another linker. So clang hands the same objects and libraries to lld.
if(MINGW AND CMAKE_CROSSCOMPILING)
  find_program(SHALE_CLANG NAMES clang++-19 clang++ REQUIRED)
  list(GET CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES 0 runtime)
  string(JOIN " " CMAKE_CXX_LINK_EXECUTABLE ${SHALE_CLANG} --target=x86_64-w64-mingw32 -fuse-ld=lld
         -pthread -L${runtime} <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>)
endif()

# Every public header, after <windows.h> and before it.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/shale/*.hpp)
list(FILTER headers EXCLUDE REGEX "/detail/")
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT every_header.hpp CONTENT "${includes}")

# The compile-only check.
add_custom_target(portable-sources DEPENDS shale)
if(WIN32)
  add_library(shale-beside-windows OBJECT windows/first.cpp windows/last.cpp)
  shale_warnings(shale-beside-windows)
  target_include_directories(shale-beside-windows PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(shale-beside-windows PRIVATE shale glm::glm)

  # The runtime is only compiled, as Debian has no GLEW for Windows to link it with.
  add_library(shale-unlinked-gl OBJECT)
  shale_add_folders(shale-unlinked-gl ../../src/runtime/gl ../../src/runtime/no_egl)
  shale_internals(shale-unlinked-gl)
  target_link_libraries(shale-unlinked-gl PRIVATE shale)
  target_compile_definitions(shale-unlinked-gl PRIVATE GLEW_NO_GLU)
  add_dependencies(portable-sources shale-beside-windows shale-unlinked-gl)
endif()

# The gallery as it is, on a runtime that writes its shaders to files and draws nothing.
add_library(shale-writing-gl STATIC writing_gl.cpp)
add_library(shale::gl ALIAS shale-writing-gl)
shale_internals(shale-writing-gl)
target_link_libraries(shale-writing-gl PUBLIC shale)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/common common)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/gallery gallery)

find_path(SHALE_GTEST_SOURCES googlemock/CMakeLists.txt PATHS /usr/src/googletest REQUIRED)
set(INSTALL_GTEST OFF)
add_subdirectory(${SHALE_GTEST_SOURCES} googletest EXCLUDE_FROM_ALL)

# Adds sources from a folder of test/ as one unit.
function(add_suite folder)
  list(TRANSFORM ARGN PREPEND ${tests}/${folder}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(test-portable PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endfunction()

add_executable(test-portable no_tools.cpp)
set_target_properties(test-portable PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
add_suite(support common.cpp main.cpp)
add_suite(language checks.cpp errors.cpp functions.cpp programs.cpp values.cpp)
add_suite(optimizer *.cpp)
add_suite(text *.cpp)
add_suite(emit options.cpp)
add_suite(library noise_test.cpp shading_test.cpp)
add_suite(random built_ins.cpp checking.cpp generate.cpp memory_kernel.cpp random_test.cpp script.cpp)
add_suite(threads *.cpp)
shale_internals(test-portable)
target_include_directories(test-portable PRIVATE ${tests})
target_compile_definitions(test-portable PRIVATE SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-portable PRIVATE shale glm::glm gmock)
if(WIN32)
  target_link_libraries(test-portable PRIVATE shale-beside-windows shale-writing-gl)
endif()

set(need_tools Dumps.GraphvizDrawsEveryStep Modules.TheGraphHasEachFunctionAndItsCalls
               RandomPrograms.KhronosValidatorsAccept)
list(JOIN need_tools ":" need_tools)
add_test(NAME portable COMMAND test-portable --gtest_brief=1 --gtest_filter=-${need_tools})
