# Gives cuda/ the shape of a CUDA toolkit, so that build systems accept it as CUDA_HOME.

set(cuda_home "${PROJECT_BINARY_DIR}/cuda")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
     "${cuda_home}/bin" "${cuda_home}/lib64" "${cuda_home}/nvvm/libdevice")
file(CREATE_LINK ../../bin/vxcc "${cuda_home}/bin/nvcc" SYMBOLIC)
# Makefiles ask this for the compute capability of the machine's GPU.
file(COPY "${CMAKE_CURRENT_LIST_DIR}/package/__nvcc_device_query" DESTINATION "${cuda_home}/bin")

# The names that a linker looks for are scripts that lead to the runtime's loader, which makes a
# program independent of LD_LIBRARY_PATH. Host code from Clang needs LLVM's OpenMP library if it
# uses OpenMP, and a build that links with GCC would not know to name it.
function(vx_add_linker_script name inputs)
  file(CONFIGURE OUTPUT "${cuda_home}/lib64/${name}" CONTENT "INPUT(${inputs})\n")
endfunction()

set(runtime "../../lib/libvortex.a -lstdc++ -lm")
set(openmp "AS_NEEDED(../../lib/vxcc/openmp.so)")
foreach(name IN ITEMS cuda.so cudart_static.a nvidia-ml.so nvrtc.so nvrtc_static.a nvJitLink.so
                      nvJitLink_static.a)
  vx_add_linker_script(lib${name} "${runtime}")
endforeach()
vx_add_linker_script(libcudart.so "${runtime} ${openmp}")
vx_add_linker_script(libcudadevrt.a "${openmp}")
foreach(name IN ITEMS cublas.so cublas_static.a cublasLt.so cublasLt_static.a curand.so curand_static.a
                      cufft.so cufft_static.a cufft_static_nocallback.a)
  vx_add_linker_script(lib${name} "../../lib/libvxops.a ${runtime}")
endforeach()

# Libraries that Vortex lacks are empty. A project that merely names one builds, a call to one fails
# by name at the link, and CMake does not go on to find NVIDIA's.
foreach(name IN ITEMS cufftw cufile culibos cupti cusolver cusparse
                      nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps
                      nvjpeg nvrtc-builtins nvToolsExt nvtx3interop)
  file(CONFIGURE OUTPUT "${cuda_home}/lib64/lib${name}.so" CONTENT "/* Vortex has no ${name}. */\n")
endforeach()

# vx_add_other_name(NAME LIBRARY FOLDER): an empty library for dlopen, which needs one of ours. As it
# has its own name inside, a process that has loaded it by its path finds it again by that name.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/driver/Empty.c" CONTENT "typedef int Nothing;\n")
function(vx_add_other_name name library folder)
  add_library(${name} MODULE "${PROJECT_BINARY_DIR}/driver/Empty.c")
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE LINKER:--no-as-needed LINKER:-soname,${name})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../lib")
endfunction()

foreach(name IN ITEMS libcuda.so.1 libcudart.so.12 libnvidia-ml.so.1 libnvJitLink.so.12 libnvrtc.so.12)
  vx_add_other_name(${name} vortex-shared cuda/lib64)
endforeach()
foreach(name IN ITEMS libcublas.so.12 libcublasLt.so.12 libcufft.so.11 libcurand.so.10)
  file(CREATE_LINK ../../lib/libvxops.so "${cuda_home}/lib64/${name}" SYMBOLIC)
endforeach()

# Builds look for CCCL's headers and CMake packages inside the toolkit.
file(MAKE_DIRECTORY "${cuda_home}/include")
foreach(name IN ITEMS cub cuda nv thrust)
  file(CREATE_LINK ../../deps/cccl/include/${name} "${cuda_home}/include/${name}" SYMBOLIC)
  install(CODE "file(INSTALL \"${cuda_home}/include/${name}\"
                     DESTINATION \"\${CMAKE_INSTALL_PREFIX}/cuda/include\")")
endforeach()
file(CREATE_LINK ../../deps/cccl/cmake "${cuda_home}/lib64/cmake" SYMBOLIC)

# CCCL opens the driver by this name, and lib/ is on a program's run path.
file(CREATE_LINK libvortex.so "${PROJECT_BINARY_DIR}/lib/libcuda.so.1" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/lib/libcuda.so.1" DESTINATION lib)

install(DIRECTORY "${cuda_home}/bin" "${cuda_home}/lib64" "${cuda_home}/nvvm" DESTINATION cuda
        USE_SOURCE_PERMISSIONS)
