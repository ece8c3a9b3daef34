add_executable(simx-translator
  GatherSpeed.cpp MachineCode.cpp Main.cpp Translate.cpp
  analysis/AccessInference.cpp analysis/Analysis.cpp analysis/Foresight.cpp analysis/Forms.cpp
  analysis/Graph.cpp analysis/Inference.cpp analysis/IntegerPlan.cpp analysis/Listing.cpp
  analysis/Liveness.cpp analysis/Program.cpp analysis/Ranges.cpp analysis/Verifier.cpp
  emit/Collective.cpp emit/CommonRows.cpp emit/Conditions.cpp emit/Control.cpp emit/Emitter.cpp
  emit/Float.cpp emit/Gathers.cpp emit/Integer.cpp emit/Interleaving.cpp emit/Memory.cpp
  emit/RawSpills.cpp emit/RegisterCache.cpp emit/Scattered.cpp emit/Scheduler.cpp emit/Shapes.cpp
  emit/Stack.cpp emit/Streams.cpp emit/Tables.cpp emit/Values.cpp)
target_link_libraries(simx-translator PRIVATE
  vx-simx-wire vx-model vx-instructions vx::llvm Threads::Threads)
# Nearly all its time is spent in LLVM, and its own code builds in half the time like this.
target_compile_options(simx-translator PRIVATE -O1 -ffp-contract=off -fno-strict-aliasing)
target_precompile_headers(simx-translator PRIVATE emit/Emitter.h)
vx_ship_llvm_program(simx-translator lib/vxcc)
add_dependencies(simx simx-translator)
