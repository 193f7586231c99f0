find_package(glm CONFIG REQUIRED)
find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

shale_test(applications glm::glm GLEW::GLEW OpenGL::OpenGL OpenGL::EGL)
target_include_directories(test-applications PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_compile_definitions(test-applications PRIVATE DATA_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data")

# An example that was skipped is missed when its test runs.
foreach(example embedding fit-launch fit-material fountain galaxy histogram matrix-product nbody
                renderer viewer vulkan webgl)
  if(TARGET shale-${example})
    add_dependencies(test-applications shale-${example})
  endif()
endforeach()
