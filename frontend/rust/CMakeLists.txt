# vxrustc, and the Rust sources that it compiles. Building them needs no Rust.

add_executable(vxrustc
  vxrustc/CudaFunctions.cpp
  vxrustc/KernelModule.cpp
  vxrustc/Kernels.cpp
  vxrustc/Libraries.cpp
  vxrustc/Main.cpp
  vxrustc/RustOptions.cpp
  vxrustc/RustPlan.cpp
  vxrustc/Rustc.cpp
  vxrustc/Signatures.cpp
  vxrustc/SourceView.cpp)
target_link_libraries(vxrustc PRIVATE vx-driver)
set_source_files_properties(vxrustc/Main.cpp PROPERTIES
  COMPILE_DEFINITIONS VXCC_VERSION="${PROJECT_VERSION}")
vx_ship_llvm_program(vxrustc bin)

vx_ship_directory(vx-rust-crates "${CMAKE_CURRENT_SOURCE_DIR}/crates" lib/vxcc/rust)
add_dependencies(vxrustc vxcc vx-rust-crates)

# After scripts/setup-rust, the user's first program should not be the one to wait for `core`. A Rust
# that has changed since is vxrustc's to report, and no reason to stop this build.
if(EXISTS "${PROJECT_BINARY_DIR}/deps/rust-cache")
  add_custom_target(vx-rust-libraries ALL COMMAND vxrustc --prepare || true
                    COMMENT "Checking the libraries of Rust kernels")
endif()
