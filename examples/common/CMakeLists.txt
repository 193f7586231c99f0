find_package(CLI11 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)

add_library(shale-example-common STATIC app.cpp flags.cpp scene.cpp)
shale_warnings(shale-example-common)
target_include_directories(shale-example-common PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(shale-example-common PUBLIC shale::gl glm::glm PRIVATE CLI11::CLI11)
# Flags are parsed once, and optimizing CLI11 takes longer than building an example.
set_source_files_properties(flags.cpp PROPERTIES COMPILE_OPTIONS -O0)
