find_package(GTest REQUIRED)
find_package(hwy CONFIG REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(shale-test-support STATIC ${support})
shale_internals(shale-test-support)
target_include_directories(shale-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shale-test-support
  PUBLIC shale::gl shale::cpu GTest::gmock PRIVATE shale-khronos hwy::hwy)
target_compile_definitions(shale-test-support PUBLIC
  SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHALE_BIN_DIR="$<TARGET_FILE_DIR:shale>/../bin")
# Test code spends its time in the library, so optimizing it would only slow the build.
target_compile_options(shale-test-support PUBLIC -O0)

# Makes the executable test-NAME, and the test NAME, of every source file in this folder. Further
# arguments are libraries. BY_RUNNER links the runners, and moves the tests on each runner
# to a test NAME-RUNNER, so that several cores can share the suite. RUNNERS lists those that have
# tests, where not all do. The hlsl runner's share is left out unless HLSL is given.
function(shale_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BY_RUNNER;HLSL" "" RUNNERS)
  add_executable(test-${name})
  shale_add_folders(test-${name} .)
  shale_warnings(test-${name})
  target_link_libraries(test-${name} PRIVATE shale-test-support ${arg_UNPARSED_ARGUMENTS})
  if(NOT arg_BY_RUNNER)
    add_test(NAME ${name} COMMAND test-${name} --gtest_brief=1)
    return()
  endif()
  target_link_libraries(test-${name} PRIVATE shale-test-runners)
  set(others "-*/hlsl:")
  if(NOT arg_RUNNERS)
    set(arg_RUNNERS arb glsl120 glsl330 glsl430 glsl_es300 spirv_gl lavapipe swiftshader webgl
                    webgpu)
  endif()
  if(arg_HLSL AND SHALE_BUILD_CROSS)
    list(APPEND arg_RUNNERS hlsl)
  endif()
  foreach(runner IN LISTS arg_RUNNERS)
    add_test(NAME ${name}-${runner} COMMAND test-${name} --gtest_brief=1 --gtest_filter=*/${runner})
    set_tests_properties(${name}-${runner} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 tests from")
    if(runner STREQUAL "hlsl")
      # The driver is not what is tested here, so it need not optimize.
      set_tests_properties(${name}-hlsl PROPERTIES ENVIRONMENT GALLIVM_PERF=nopt)
    endif()
    string(APPEND others "*/${runner}:")
  endforeach()
  add_test(NAME ${name} COMMAND test-${name} --gtest_brief=1 --gtest_filter=${others})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/portability/CMakeLists.txt$") # scripts/portability builds that
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
