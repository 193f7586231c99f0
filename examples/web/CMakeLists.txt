add_executable(shale-webgl landscape.cpp)
add_executable(shale-galaxy galaxy.cpp)
foreach(program shale-webgl shale-galaxy)
  shale_warnings(${program})
  target_link_libraries(${program} PRIVATE shale-example-page)
  # These only record, once.
  target_compile_options(${program} PRIVATE -O0)
endforeach()
