# Builds and runs a copy of consumer/, outside the tree, getting Shale in the WAY given. The way
# `cross` builds translator/ instead.
cmake_minimum_required(VERSION 3.21)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(output_of variable)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# The install is moved before it is used, so that no path in it can be absolute.
function(install_shale)
  run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first-prefix)
  file(RENAME ${work}/first-prefix ${prefix})
endfunction()

# The consumer does not ask for shale::cross, so it must do without this.
set(no_spirv_cross -DCMAKE_DISABLE_FIND_PACKAGE_spirv_cross_c_shared=ON --no-warn-unused-cli)

function(expect_failure words)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  string(REGEX REPLACE "[ \n]+" " " errors "${errors}")
  if(status EQUAL 0 OR NOT errors MATCHES "${words}")
    message(FATAL_ERROR "expected a failure with '${words}', but got: ${errors}")
  endif()
endfunction()

function(build_consumer)
  set(ENV{CMAKE_CXX_COMPILER_LAUNCHER} "${LAUNCHER}")
  # Lets ccache recognize the same sources in another temporary folder.
  set(ENV{CCACHE_BASEDIR} ${work})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  run(${CMAKE_COMMAND} -S ${work}/consumer -B ${work}/build -G ${GENERATOR}
      -DCMAKE_CXX_COMPILER=${COMPILER} ${no_spirv_cross} ${ARGN})
  run(${CMAKE_COMMAND} --build ${work}/build --parallel ${cores})
  run(${work}/build/compiles)
  run(${work}/build/product "${work}/build/shader files")
  run(glslangValidator "${work}/build/shader files/tinted.frag")
  run(spirv-val --target-env vulkan1.1 "${work}/build/shader files/scale.spv")
endfunction()

output_of(work mktemp -d -t shale-package-XXXXXX)
set(prefix ${work}/prefix)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/consumer DESTINATION ${work})

if(WAY STREQUAL "find-package")
  install_shale()
  build_consumer(-DCMAKE_PREFIX_PATH=${prefix} "-DCMAKE_CXX_FLAGS=${FLAGS}")
  run(${work}/build/draws)

  # Changing what the generator reads must reach the product.
  file(WRITE ${work}/consumer/uniform-name.txt "shade")
  run(${CMAKE_COMMAND} --build ${work}/build --target product)
  output_of(name ${work}/build/product "${work}/build/shader files")
  if(NOT name STREQUAL "shade")
    message(FATAL_ERROR "the shaders were not generated again: the uniform is '${name}'")
  endif()
elseif(WAY STREQUAL "pkg-config")
  install_shale()
  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  set(ENV{LD_LIBRARY_PATH} "${prefix}/${LIBDIR}:$ENV{LD_LIBRARY_PATH}")
  set(programs compiles draws)
  set(packages shale shale-gl)
  foreach(program package IN ZIP_LISTS programs packages)
    output_of(package_flags ${PKG_CONFIG} --cflags --libs ${package})
    if(package_flags MATCHES "spirv-cross")
      message(FATAL_ERROR "${package} needs SPIRV-Cross: ${package_flags}")
    endif()
    separate_arguments(flags UNIX_COMMAND "${FLAGS} ${package_flags}")
    run(${COMPILER} -std=c++20 ${work}/consumer/${program}.cpp ${flags} -o ${work}/${program})
    run(${work}/${program})
  endforeach()
elseif(WAY STREQUAL "cross")
  install_shale()
  file(COPY ${CMAKE_CURRENT_LIST_DIR}/translator DESTINATION ${work})
  set(ENV{CMAKE_CXX_COMPILER_LAUNCHER} "${LAUNCHER}")
  set(ENV{CCACHE_BASEDIR} ${work})
  set(configure ${CMAKE_COMMAND} -S ${work}/translator -B ${work}/build -G ${GENERATOR}
      -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${prefix} "-DCMAKE_CXX_FLAGS=${FLAGS}")
  expect_failure("HLSL and Metal need shale::cross" ${configure})
  expect_failure("shale::cross needs SPIRV-Cross" ${configure} -DCOMPONENTS=cross ${no_spirv_cross})
  run(${configure} -DCMAKE_DISABLE_FIND_PACKAGE_spirv_cross_c_shared=OFF)
  run(${CMAKE_COMMAND} --build ${work}/build)
  run(${work}/build/product)
  run(glslangValidator -D -V -e main -S frag -o ${work}/out.spv ${work}/build/files/direct3d.hlsl)

  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  set(ENV{LD_LIBRARY_PATH} "${prefix}/${LIBDIR}:$ENV{LD_LIBRARY_PATH}")
  output_of(package_flags ${PKG_CONFIG} --cflags --libs shale-cross)
  separate_arguments(flags UNIX_COMMAND "${FLAGS} ${package_flags}")
  run(${COMPILER} -std=c++20 ${work}/translator/generator.cpp ${flags} -o ${work}/generator)
  run(${work}/generator ${work}/files)
  run(${CMAKE_COMMAND} -E compare_files ${work}/files/metal.metal ${work}/build/files/metal.metal)
elseif(WAY STREQUAL "fetch-content")
  # A repository of the sources as they are now, committed or not.
  foreach(part CMakeLists.txt cmake include src backends)
    file(COPY ${SOURCE}/${part} DESTINATION ${work}/shale)
  endforeach()
  set(git git -C ${work}/shale -c user.name=test -c user.email=test@example.invalid
          -c commit.gpgsign=false)
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet --message=Sources)
  build_consumer(-DSHALE_URL=file://${work}/shale -DSHALE_BUILD_GL=OFF -DCMAKE_CXX_FLAGS=-O0)
else()
  message(FATAL_ERROR "unknown way '${WAY}'")
endif()

file(REMOVE_RECURSE ${work})
