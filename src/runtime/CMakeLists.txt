find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(GLEW REQUIRED)
add_library(shale-gl)
shale_add_folders(shale-gl gl)
add_library(shale::gl ALIAS shale-gl)
shale_internals(shale-gl)
set_target_properties(shale-gl PROPERTIES EXPORT_NAME gl
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(shale-gl PUBLIC shale PRIVATE GLEW::GLEW OpenGL::OpenGL OpenGL::EGL)
