find_package(CLI11 CONFIG REQUIRED)

add_library(shale-kernel-runner STATIC plot.cpp runner.cpp)
shale_warnings(shale-kernel-runner)
target_link_libraries(shale-kernel-runner PUBLIC shale-example-common PRIVATE CLI11::CLI11)
# Flags are parsed once, and optimizing CLI11 takes longer than building an example.
target_compile_options(shale-kernel-runner PRIVATE -O0)

foreach(name fit_launch fit_material fountain histogram matrix_product nbody)
  string(REPLACE _ - program shale-${name})
  add_executable(${program} ${name}.cpp)
  shale_warnings(${program})
  target_link_libraries(${program} PRIVATE shale-kernel-runner)
endforeach()
