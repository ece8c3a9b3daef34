# An ordinary CUDA project, which knows nothing of Vortex:
#   cmake -S . -B build -DCMAKE_CUDA_COMPILER=<vxcc>/cuda/bin/nvcc && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(polynomials LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

# Device functions for other files to call.
add_library(horner STATIC horner.cu)
set_target_properties(horner PROPERTIES CUDA_SEPARABLE_COMPILATION ON POSITION_INDEPENDENT_CODE ON)

# Kernels behind a plain C++ interface.
add_library(ramp SHARED ramp.cu)

add_executable(polynomials main.cpp evaluate.cu)
set_target_properties(polynomials PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(polynomials PRIVATE horner ramp CUDA::cudart)
