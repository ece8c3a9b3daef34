cmake_minimum_required(VERSION 3.21)
project(dot LANGUAGES C CXX)
find_package(CUDAToolkit REQUIRED)

add_executable(dot dot.c)
target_link_libraries(dot PRIVATE CUDA::cublas CUDA::cudart)
add_executable(dot-static dot.c)
target_link_libraries(dot-static PRIVATE CUDA::cublas_static CUDA::cudart_static)
