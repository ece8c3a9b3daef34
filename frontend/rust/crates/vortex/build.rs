//! GNU ld wants the runtime after this crate, which calls it. `vortex-build` says where it is.

fn main() {
    println!("cargo:rustc-link-lib=static:-bundle=vortex");
    println!("cargo:rustc-link-lib=stdc++");
    println!("cargo:rerun-if-changed=build.rs");
}
