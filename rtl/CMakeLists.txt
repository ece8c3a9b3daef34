set(VXCC_RTL_CORES 8 CACHE STRING "Cores, of which the idle ones get no clock")
set(VXCC_RTL_WARPS 32 CACHE STRING "Resident warps on each core")
set(VXCC_RTL_LANES 32 CACHE STRING "Physical lanes; shared memory has twice as many banks")
set(VXCC_RTL_SHARED_KIB 256 CACHE STRING "Shared memory of each core")
set(VXCC_RTL_ICACHE_KIB 16 CACHE STRING "Instruction cache of each core")
set(VXCC_RTL_DCACHE_KIB 32 CACHE STRING "Data cache of each core")
set(VXCC_RTL_L2_KIB 256 CACHE STRING "Second-level cache, which all cores share")

set(VXCC_VERILATOR "${VXCC_BUILD_TOOLS}/bin/verilator_bin" CACHE INTERNAL "")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# The design, with its packages first, each after those that it imports.
set(isa_package "${CMAKE_CURRENT_BINARY_DIR}/vx_isa_pkg.sv")
set(packages common/vx_bits_pkg.sv fpu/vx_fpu_pkg.sv tensor/vx_tensor_pkg.sv
             memory/vx_memory_pkg.sv core/vx_core_pkg.sv)
list(TRANSFORM packages PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
file(GLOB modules CONFIGURE_DEPENDS
     *.sv common/*.sv core/*.sv fpu/*.sv lsu/*.sv memory/*.sv tensor/*.sv)
list(REMOVE_ITEM modules ${packages})
set(VXCC_RTL_SOURCES "${isa_package}" ${packages} ${modules} CACHE INTERNAL "")

add_executable(vx-write-isa-package generate/IsaPackage.cpp)
add_custom_command(OUTPUT "${isa_package}" COMMAND vx-write-isa-package "${isa_package}"
                   DEPENDS vx-write-isa-package VERBATIM)
add_custom_target(vx-isa-package DEPENDS "${isa_package}")

set(verilator_root "${VXCC_BUILD_TOOLS}/share/verilator")
set(runtime verilated.cpp verilated_fst_c.cpp verilated_threads.cpp)
list(TRANSFORM runtime PREPEND "${verilator_root}/include/")
add_library(vx-verilator-runtime STATIC ${runtime})
target_compile_options(vx-verilator-runtime PRIVATE -w -O1)
target_include_directories(vx-verilator-runtime SYSTEM
                           PUBLIC "${verilator_root}/include" "${verilator_root}/include/vltstd")
target_include_directories(vx-verilator-runtime SYSTEM PRIVATE "${VXCC_BUILD_TOOLS}/include")
target_link_libraries(vx-verilator-runtime PUBLIC
  "${VXCC_BUILD_TOOLS}/lib/liblz4.a" "${VXCC_BUILD_TOOLS}/lib/libz.a" Threads::Threads)

# What surrounds the GPU in simulation, whatever its size.
add_library(vx-rtl-host STATIC
  sim/Checker.cpp sim/Console.cpp sim/DeviceMemory.cpp sim/Dram.cpp sim/Memory.cpp sim/Options.cpp
  sim/ShadowMemory.cpp sim/StepReporter.cpp)
target_link_libraries(vx-rtl-host PUBLIC vx-model vx-support)
add_library(vx-rtl-backend OBJECT sim/Backend.cpp sim/Simulation.cpp)

include(Model.cmake)
vx_rtl_configure("${CMAKE_CURRENT_BINARY_DIR}")
vx_rtl_backend(rtlsim "${CMAKE_CURRENT_BINARY_DIR}")
vx_ship(rtlsim)

# The size that scripts/synthesize takes by default. More warps make paths longer; more lanes and
# cores mostly repeat them.
vx_rtl_configure("${CMAKE_CURRENT_BINARY_DIR}/small"
  CORES 1 WARPS 32 LANES 2 SHARED_KIB 16 ICACHE_KIB 2 DCACHE_KIB 2 L2_KIB 4)
