set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Results must not depend on what the compiler fuses, and device memory has no type.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-strict-aliasing)
# Vectors are passed only to functions that are always inlined.
add_compile_options(-Wno-psabi)

# The reference model alone, for checking other implementations in lockstep.
add_library(vx-simx-model STATIC
  model/AddressSpace.cpp model/Grid.cpp model/Lockstep.cpp model/Mapping.cpp model/Semantics.cpp
  model/SoftFloat.cpp model/WarpState.cpp)
target_link_libraries(vx-simx-model PUBLIC vx-instructions)

# An inline function may be emitted by several of these files, and the linker keeps the first copy.
# So those that need more of the host come last.
add_library(vx-simx OBJECT
  device/Block.cpp device/Device.cpp device/Dispatcher.cpp device/Helpers.cpp device/Lineup.cpp
  device/Options.cpp device/Worker.cpp
  engine/Barriers.cpp engine/Code.cpp engine/Context.cpp engine/Derivation.cpp engine/Engine.cpp
  engine/Pattern.cpp engine/Warp.cpp
  interpreter/Portable.cpp)
target_link_libraries(vx-simx PUBLIC vx-simx-model Threads::Threads)

# vx_embed_simx(TARGET): gives a shared library a private copy of the simulator.
function(vx_embed_simx target)
  target_link_libraries(${target} PRIVATE vx-simx)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/simx/translator/StderrCopy.cpp")
    target_link_options(${target} PRIVATE LINKER:--wrap=stderr)
  endif()
endfunction()

add_library(simx SHARED Backend.cpp)
vx_embed_simx(simx)
vx_ship(simx)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(asmjit REQUIRED)
  target_link_libraries(vx-simx PUBLIC asmjit::asmjit)
  target_sources(vx-simx PRIVATE
    translator/Allocator.cpp translator/CodeGenerator.cpp translator/Collective.cpp
    translator/Control.cpp translator/Float.cpp translator/Groups.cpp translator/Integer.cpp
    translator/Lir.cpp translator/Liveness.cpp translator/Memory.cpp translator/Recorder.cpp
    translator/Scalars.cpp translator/Transfers.cpp translator/Translator.cpp translator/Vectors.cpp
    interpreter/Avx2.cpp interpreter/Avx512.cpp)
  set_source_files_properties(interpreter/Avx2.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64-v3)
  # Single loads are quicker than a gather instruction on most hosts.
  set_source_files_properties(interpreter/Avx512.cpp PROPERTIES
    COMPILE_OPTIONS "-march=x86-64-v4;-mprefer-vector-width=512;-mno-gather")
endif()
