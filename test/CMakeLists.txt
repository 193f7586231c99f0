find_package(GTest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(shale-test-support STATIC ${support})
shale_internals(shale-test-support)
target_include_directories(shale-test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shale-test-support PUBLIC shale::gl GTest::gmock PRIVATE shale-khronos)
target_compile_definitions(shale-test-support PUBLIC
  SHALE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHALE_BIN_DIR="$<TARGET_FILE_DIR:shale>/../bin")
# Test code spends its time in the library, so optimizing it would only slow the build.
target_compile_options(shale-test-support PUBLIC -O0)

# Makes the executable test-NAME, and the test NAME, of every source file in this folder.
function(shale_test name)
  add_executable(test-${name})
  shale_add_folders(test-${name} .)
  shale_warnings(test-${name})
  target_link_libraries(test-${name} PRIVATE shale-test-support ${ARGN})
  add_test(NAME ${name} COMMAND test-${name} --gtest_brief=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
