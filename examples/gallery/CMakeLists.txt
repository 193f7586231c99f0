# Each source file is one example: glass.cpp becomes example-glass. `gallery` builds them all.
add_custom_target(gallery)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  shale_warnings(example-${name})
  target_link_libraries(example-${name} PRIVATE shale-example-common)
  # An example only records, once. Its shaders are optimized by Shale, not by the C++ compiler.
  target_compile_options(example-${name} PRIVATE -O0)
  add_dependencies(gallery example-${name})
endforeach()
