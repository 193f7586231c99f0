find_package(hwy 1.0 CONFIG QUIET)
if(NOT hwy_FOUND)
  message(FATAL_ERROR "shale::cpu needs Highway, which Debian has as libhwy-dev. "
          "To build without it, set SHALE_BUILD_CPU=OFF.")
endif()
add_library(shale-cpu)
shale_add_folders(shale-cpu .)
# Highway includes each of these again for every instruction set, so they cannot share a unit.
target_sources(shale-cpu PRIVATE lanes/arithmetic.cpp lanes/filtering.cpp lanes/maths.cpp)
add_library(shale::cpu ALIAS shale-cpu)
shale_internals(shale-cpu)
set_target_properties(shale-cpu PROPERTIES EXPORT_NAME cpu
  POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(shale-cpu PUBLIC shale PRIVATE hwy::hwy Threads::Threads)
# SSSE3 would serve only processors from before 2011, for a fifth of the time to build.
target_compile_definitions(shale-cpu PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
if(shale_has_gnu_flags)
  # A product and a sum must round twice, as they do in the interpreter.
  target_compile_options(shale-cpu PRIVATE -ffp-contract=off -fno-fast-math)
endif()
