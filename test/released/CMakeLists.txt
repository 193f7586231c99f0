# This builds a whole project, so it has the label by which a sanitizer run leaves such tests out.
add_test(NAME released
  COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work
    -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    "-DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
    "-DFLAGS=${CMAKE_CXX_FLAGS} $<$<BOOL:${SHALE_WERROR}>:-Werror>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
set_tests_properties(released PROPERTIES LABELS package TIMEOUT 1800)
