# Each of these gets all its flags from pkg-config.
find_package(PkgConfig REQUIRED)
foreach(package shale shale-gl)
  pkg_check_modules(${package}-pc REQUIRED IMPORTED_TARGET ${package})
  string(MAKE_C_IDENTIFIER "uses_${package}" source)
  add_executable(pkg-config-${package} ${source}.cpp)
  target_compile_features(pkg-config-${package} PRIVATE cxx_std_20)
  target_link_libraries(pkg-config-${package} PRIVATE PkgConfig::${package}-pc)
  add_test(NAME pkg-config-${package} COMMAND pkg-config-${package})
endforeach()

set(name_file ${CMAKE_CURRENT_BINARY_DIR}/uniform-name.txt)
file(WRITE ${name_file} "tint")
add_library(name-file INTERFACE)
target_compile_definitions(name-file INTERFACE NAME_FILE="${name_file}")
shale_generate(shaders SOURCES generator.cpp LIBRARIES name-file
               HEADER generated/shaders.hpp NAMESPACE game::shaders DIRECTORY "shader files")
shale_generate(spare GENERATOR shaders-generator HEADER spare/spare.hpp)
shale_generate(renamed GENERATOR shaders-generator DIRECTORY renamed DEPENDS ${name_file})

add_executable(product product.cpp)
target_link_libraries(product PRIVATE shaders spare)
target_compile_options(product PRIVATE -fno-exceptions)
set_target_properties(product PROPERTIES CXX_STANDARD 17)
add_test(NAME generated COMMAND product "shader files")
add_test(NAME generated-again
  COMMAND ${CMAKE_COMMAND} -DBUILD=${CMAKE_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/depends.cmake)
