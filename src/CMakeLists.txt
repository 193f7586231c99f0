find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
find_path(SHALE_STB_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

add_library(shale)
shale_add_folders(shale support ir eval analysis target record opt lower diff compile library)
add_library(shale::shale ALIAS shale)
shale_internals(shale)
set_target_properties(shale PROPERTIES
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(shale PUBLIC cxx_std_20)
target_include_directories(shale PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(shale SYSTEM PRIVATE ${Boost_INCLUDE_DIRS} ${SHALE_STB_DIR}
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)

# Shale calls only its private copy of stb, but programs may rely on getting the library through it.
find_library(SHALE_STB_LIBRARY stb PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
if(SHALE_STB_LIBRARY)
  target_link_libraries(shale PRIVATE stb)
  set(shale_stb_link_flag -lstb PARENT_SCOPE)
endif()
target_link_libraries(shale PRIVATE Threads::Threads)

# The headers need the standard preprocessor and name look-up, whichever compiler built the library.
target_compile_options(shale PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor;/permissive->")
# The constant folder must round as the interpreter does, whatever the processor.
if(MSVC)
  target_compile_options(shale PRIVATE /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
elseif(shale_has_gnu_flags)
  target_compile_options(shale PRIVATE -ffp-contract=off -fno-fast-math)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(shale PRIVATE -fno-semantic-interposition)
  endif()
endif()
