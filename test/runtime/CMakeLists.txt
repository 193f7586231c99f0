find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
shale_test(runtime GLEW::GLEW OpenGL::OpenGL ${CMAKE_DL_LIBS})
shale_internals(test-runtime)
