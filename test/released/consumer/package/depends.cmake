# Changes the file that shale_generate's DEPENDS names, and expects the shaders to follow.
cmake_minimum_required(VERSION 3.21)

foreach(name shade tint)
  # Some file systems keep times to the second.
  execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 1)
  file(WRITE uniform-name.txt ${name})
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target renamed-generate
                  COMMAND_ERROR_IS_FATAL ANY)
  file(READ renamed/tinted.json layout)
  string(JSON found GET "${layout}" uniforms 0 name)
  if(NOT found STREQUAL name)
    message(FATAL_ERROR "the uniform is called '${found}', and should be '${name}'")
  endif()
endforeach()
