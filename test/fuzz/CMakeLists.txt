# Needs clang. The library gets coverage counters too, so use a build folder of its own.
option(SHALE_FUZZER "Build fuzz-text, a libFuzzer target for the IR parser" OFF)
if(NOT SHALE_FUZZER)
  return()
endif()

target_compile_options(shale PRIVATE -fsanitize=fuzzer-no-link)
add_executable(fuzz-text fuzz_text.cpp mutate.cpp)
shale_warnings(fuzz-text)
target_link_libraries(fuzz-text PRIVATE shale)
target_link_options(fuzz-text PRIVATE -fsanitize=fuzzer)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
add_test(NAME fuzz COMMAND fuzz-text -seed=1 -runs=20000 -max_len=1500 -verbosity=0
                           corpus ${CMAKE_CURRENT_SOURCE_DIR}/modules
                           ${PROJECT_SOURCE_DIR}/test/optimizer/cases)
set_tests_properties(fuzz PROPERTIES ENVIRONMENT SHALE_VERIFY=1)
