set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Results must not depend on what the compiler fuses, and device memory has no type.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-strict-aliasing)
# Vectors are passed only to functions that are always inlined.
add_compile_options(-Wno-psabi)

# What the simulator and the translator say to each other.
add_library(vx-simx-wire STATIC translation/Wire.cpp)

# An inline function may be emitted by several of these files, and the linker keeps the first copy.
# So those that need more of the host come last.
add_library(vx-simx OBJECT
  device/Block.cpp device/BlockScheduler.cpp device/Dispatcher.cpp device/HostCpus.cpp
  device/LaunchBoard.cpp device/Observers.cpp device/Options.cpp device/Simulator.cpp
  device/ThreadPool.cpp device/Worker.cpp
  engine/Barriers.cpp engine/Code.cpp engine/Commons.cpp engine/Derivation.cpp engine/Engine.cpp
  engine/Pace.cpp engine/Pattern.cpp engine/Warp.cpp
  translation/Executable.cpp translation/FrameValues.cpp translation/Kernel.cpp
  translation/Store.cpp translation/Transfer.cpp translation/TranslatedBlock.cpp
  translation/Translations.cpp translation/TranslatorProcess.cpp translation/Windows.cpp
  interpreter/Portable.cpp)
target_link_libraries(vx-simx PUBLIC
  vx-model vx-simx-wire vx-support Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(vx-simx PRIVATE ${VXCC_STANDARD_HEADERS} engine/Engine.h)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(for_avx2 interpreter/Avx2.cpp translation/routines/Avx2.cpp)
  set(for_avx512 interpreter/Avx512.cpp translation/routines/Avx512.cpp)
  target_sources(vx-simx PRIVATE ${for_avx2} ${for_avx512})
  set_source_files_properties(${for_avx2} ${for_avx512} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  set_source_files_properties(${for_avx2} PROPERTIES COMPILE_OPTIONS -march=x86-64-v3)
  # Single loads are quicker than a gather instruction on most hosts.
  set_source_files_properties(${for_avx512} PROPERTIES
    COMPILE_OPTIONS "-march=x86-64-v4;-mprefer-vector-width=512;-mno-gather")
else()
  target_sources(vx-simx PRIVATE translation/routines/Neon.cpp)
endif()

# vx_embed_simx(TARGET): gives a shared library a private copy of the simulator.
function(vx_embed_simx target)
  target_link_libraries(${target} PRIVATE vx-simx)
  vx_keep_cxx_private(${target})
endfunction()

add_library(simx SHARED Backend.cpp)
vx_embed_simx(simx)
vx_ship(simx)
