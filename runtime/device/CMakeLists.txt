# lib/vxcc/device.bc: the sources below, as one module.

# Only the collective operations are convergent.
file(GLOB collective_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     Barriers.cpp CollidingAdds.cpp Warp.cpp matrix/*.cpp software/*.cpp)
file(GLOB_RECURSE per_thread_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM per_thread_sources ${collective_sources})

# The compiler must not fuse what the source keeps apart, and the optimiser runs once, at the end.
set(flags --target=nvptx64-nvidia-cuda -march=sm_80 --cuda-feature=+ptx87 --cuda-path=/nonexistent
          -nogpulib -nostdlibinc -std=c++20 -O2
          -fno-exceptions -fno-math-errno -ffp-contract=off -Wall -Wextra -Werror
          -Qunused-arguments "-I${PROJECT_SOURCE_DIR}" -emit-llvm -Xclang -disable-llvm-passes)

# An object library, whose objects are bitcode, gives clang-tidy the commands too.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
add_library(device-modules OBJECT ${per_thread_sources} ${collective_sources})
set_source_files_properties(${per_thread_sources} PROPERTIES COMPILE_OPTIONS -fno-convergent-functions)
file(GLOB runtime_sources CONFIGURE_DEPENDS children/*.cpp)
set_source_files_properties(${runtime_sources} PROPERTIES
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/include/cuda")
target_compile_options(device-modules PRIVATE ${flags})

# The NVPTX target multiplies the inlining threshold by 11.
set(tools "${VXCC_BUILD_TOOLS}/bin")
set(library "${PROJECT_BINARY_DIR}/lib/vxcc/device.bc")
add_custom_command(OUTPUT "${library}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/lib/vxcc"
  COMMAND "${tools}/llvm-link" $<TARGET_OBJECTS:device-modules> -o linked.bc
  COMMAND "${tools}/opt" -O2 --inline-threshold=20 --inlinehint-threshold=30
          --disable-loop-unrolling --vectorize-loops=false --vectorize-slp=false
          linked.bc -o "${library}"
  DEPENDS device-modules $<TARGET_OBJECTS:device-modules>
  COMMENT "Linking lib/vxcc/device.bc" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(device-library ALL DEPENDS "${library}")
install(FILES "${library}" DESTINATION lib/vxcc)
