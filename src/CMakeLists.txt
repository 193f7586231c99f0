find_package(Boost 1.74 CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG REQUIRED)
pkg_check_modules(STB REQUIRED stb)

add_library(shale)
shale_add_folders(shale support ir eval analysis target record opt lower compile library)
add_library(shale::shale ALIAS shale)
shale_internals(shale)
set_target_properties(shale PROPERTIES
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(shale PUBLIC cxx_std_20)
target_include_directories(shale PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(shale SYSTEM PRIVATE ${Boost_INCLUDE_DIRS} ${STB_INCLUDE_DIRS}
  $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
# Shale calls only its private copy of stb, but programs may rely on getting the library through it.
target_link_libraries(shale PRIVATE ${STB_LIBRARIES} Threads::Threads)
target_compile_options(shale PRIVATE
  # The constant folder must round as the interpreter does, whatever the processor.
  -ffp-contract=off -fno-fast-math
  -fno-semantic-interposition)
