cmake_minimum_required(VERSION 3.21)
project(dot LANGUAGES C CXX)
find_package(CUDAToolkit REQUIRED)

add_executable(dot dot.c)
target_link_libraries(dot PRIVATE CUDA::cublas CUDA::cudart)
add_executable(dot-static dot.c)
target_link_libraries(dot-static PRIVATE CUDA::cublas_static CUDA::cudart_static)

add_executable(others others.c)
target_link_libraries(others PRIVATE CUDA::cublasLt CUDA::cufft CUDA::curand)
add_executable(others-static others.c)
target_link_libraries(others-static PRIVATE CUDA::cublasLt_static CUDA::cufft_static CUDA::curand_static)
