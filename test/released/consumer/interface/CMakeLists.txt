find_package(GTest REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_program(SHALE_OPT shale-opt REQUIRED
             PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES bin NO_DEFAULT_PATH)

file(GLOB sources *.cpp)
add_executable(interface ${sources})
# Most of a file's time goes on its headers.
set_target_properties(interface PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(interface PRIVATE
  shale::gl glm::glm GTest::gtest_main nlohmann_json::nlohmann_json OpenGL::OpenGL)
add_test(NAME interface COMMAND interface --gtest_brief=1)
set_tests_properties(interface PROPERTIES
  ENVIRONMENT "RELEASED_DATA=${PROJECT_SOURCE_DIR};RELEASED_TOOL=${SHALE_OPT}")
