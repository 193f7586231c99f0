# shale_generate(NAME
#   SOURCES files... [LIBRARIES targets...] [CROSS] | GENERATOR executable
#   [HEADER file.hpp [NAMESPACE name]] [DIRECTORY folder] [DEPENDS files...])
#
# Builds a program whose main calls shale::generate, and runs it whenever it or DEPENDS changes.
# NAME becomes an interface library. A target that links it is built after the shaders are written,
# can include HEADER, and does not link Shale. Relative outputs go in the current build folder.
# CROSS lets the program call to_hlsl and to_msl.
function(shale_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "CROSS" "GENERATOR;HEADER;NAMESPACE;DIRECTORY" "SOURCES;LIBRARIES;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "shale_generate(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if((arg_SOURCES AND arg_GENERATOR) OR (NOT arg_SOURCES AND NOT arg_GENERATOR))
    message(FATAL_ERROR "shale_generate(${name}): give either SOURCES or GENERATOR")
  endif()
  if(NOT arg_HEADER AND NOT arg_DIRECTORY)
    message(FATAL_ERROR "shale_generate(${name}): give a HEADER, a DIRECTORY or both")
  endif()

  if(arg_SOURCES)
    if(arg_CROSS)
      if(NOT TARGET shale::cross)
        message(FATAL_ERROR "shale_generate(${name}): HLSL and Metal need shale::cross. Ask for it "
                "with find_package(shale COMPONENTS cross), or set SHALE_BUILD_CROSS=ON.")
      endif()
      list(APPEND arg_LIBRARIES shale::cross)
    endif()
    set(arg_GENERATOR ${name}-generator)
    add_executable(${arg_GENERATOR} ${arg_SOURCES})
    target_link_libraries(${arg_GENERATOR} PRIVATE shale::shale ${arg_LIBRARIES})
  endif()
  add_library(${name} INTERFACE)
  set(outputs)

  if(arg_HEADER)
    if(NOT arg_NAMESPACE)
      string(MAKE_C_IDENTIFIER "${name}" arg_NAMESPACE)
    endif()
    get_filename_component(header "${arg_HEADER}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(header_folder "${header}" DIRECTORY)
    add_custom_command(OUTPUT "${header}"
      COMMAND "${arg_GENERATOR}" "${header}" "${arg_NAMESPACE}"
      DEPENDS "${arg_GENERATOR}" ${arg_DEPENDS} VERBATIM)
    target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${header_folder}>")
    target_compile_features(${name} INTERFACE cxx_std_17)
    list(APPEND outputs "${header}")
  endif()

  if(arg_DIRECTORY)
    get_filename_component(folder "${arg_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    add_custom_command(OUTPUT "${folder}/shaders.txt"
      COMMAND "${arg_GENERATOR}" "${folder}"
      DEPENDS "${arg_GENERATOR}" ${arg_DEPENDS} VERBATIM)
    list(APPEND outputs "${folder}/shaders.txt")
  endif()

  add_custom_target(${name}-generate ALL DEPENDS ${outputs})
  add_dependencies(${name} ${name}-generate)
endfunction()
