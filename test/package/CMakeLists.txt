# These build whole projects, so they have a label by which a sanitizer run can leave them out.
set(ways find-package pkg-config fetch-content cpu)
if(SHALE_BUILD_CROSS)
  list(APPEND ways cross)
endif()
foreach(way IN LISTS ways)
  add_test(NAME package-${way}
    COMMAND ${CMAKE_COMMAND}
      -DWAY=${way}
      -DSOURCE=${PROJECT_SOURCE_DIR}
      -DBUILD=${PROJECT_BINARY_DIR}
      -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
      -DGENERATOR=${CMAKE_GENERATOR}
      -DCOMPILER=${CMAKE_CXX_COMPILER}
      "-DLAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
      "-DFLAGS=${CMAKE_CXX_FLAGS}"
      -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
  set_tests_properties(package-${way} PROPERTIES LABELS package TIMEOUT 1800)
endforeach()
