# Gives cuda/ the shape of a CUDA toolkit, so that build systems accept it as CUDA_HOME.

set(cuda_home "${PROJECT_BINARY_DIR}/cuda")
file(MAKE_DIRECTORY "${cuda_home}/bin" "${cuda_home}/lib64" "${cuda_home}/nvvm/libdevice")
file(CREATE_LINK ../../bin/vxcc "${cuda_home}/bin/nvcc" SYMBOLIC)

# The names that a linker looks for are scripts that lead to the static runtime, which makes a
# program independent of LD_LIBRARY_PATH. The names that dlopen looks for are the shared one.
foreach(name IN ITEMS libcudart_static.a libcudart.so libcuda.so)
  file(CONFIGURE OUTPUT "${cuda_home}/lib64/${name}"
       CONTENT "INPUT(../../lib/libvortex.a -lstdc++ -lm)\n")
endforeach()
foreach(name IN ITEMS libcudart.so.12 libcuda.so.1)
  file(CREATE_LINK ../../lib/libvortex.so "${cuda_home}/lib64/${name}" SYMBOLIC)
endforeach()
file(CONFIGURE OUTPUT "${cuda_home}/lib64/libcudadevrt.a" CONTENT "!<arch>\n")

install(DIRECTORY "${cuda_home}/bin" "${cuda_home}/lib64" "${cuda_home}/nvvm" DESTINATION cuda)
