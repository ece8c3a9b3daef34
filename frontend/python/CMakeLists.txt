# This only starts vxtriton in a build folder: an installation gets it from the wheel, as a console
# script.
configure_file(build-vxtriton "${PROJECT_BINARY_DIR}/bin/vxtriton" COPYONLY)

# scikit-build-core sets this while it builds a wheel, which is an installation inside a package.
if(SKBUILD)
  # TileLang's kernels include libcu++. The script must not see pip's isolated environment.
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=PYTHONPATH
            "${PROJECT_SOURCE_DIR}/scripts/fetch-libraries" "${PROJECT_BINARY_DIR}"
    COMMAND_ERROR_IS_FATAL ANY)

  # A wheel turns links into copies, and a copy of vxcc would look for its files in the wrong place.
  install(CODE [[file(REMOVE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/cuda/bin/nvcc")]])
  install(PROGRAMS wheel-nvcc DESTINATION cuda/bin RENAME nvcc)
  # Nor does it keep empty folders, and CMake knows a CUDA toolkit by this one.
  install(CODE [[file(TOUCH "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/cuda/nvvm/libdevice/empty")]])
endif()
