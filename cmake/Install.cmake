# The libraries, their headers, a CMake package and pkg-config files.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/shale)
set(libraries shale)
if(SHALE_BUILD_GL)
  list(APPEND libraries shale-gl)
endif()

install(TARGETS ${libraries} EXPORT shale-targets)
install(DIRECTORY include/shale TYPE INCLUDE)
install(EXPORT shale-targets NAMESPACE shale:: DESTINATION ${package_dir})
# Each is in a file of its own, which is read only by those who ask for it.
foreach(component shale-cross shale-cpu)
  if(TARGET ${component})
    install(TARGETS ${component} EXPORT ${component}-targets)
    install(EXPORT ${component}-targets NAMESPACE shale:: DESTINATION ${package_dir})
    list(APPEND libraries ${component})
  endif()
endforeach()

configure_package_config_file(cmake/shale-config.cmake.in shale-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(shale-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/shale-config.cmake
              ${PROJECT_BINARY_DIR}/shale-config-version.cmake cmake/ShaleGenerate.cmake
        DESTINATION ${package_dir})

# Relative to the .pc file, so that the install can be moved or given a prefix late.
file(RELATIVE_PATH pkgconfig_to_prefix
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
# Packagers may give these folders as absolute paths, which cmake_path then keeps.
cmake_path(APPEND pkgconfig_libdir [[${prefix}]] ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pkgconfig_includedir [[${prefix}]] ${CMAKE_INSTALL_INCLUDEDIR})
foreach(library IN LISTS libraries)
  configure_file(cmake/${library}.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
