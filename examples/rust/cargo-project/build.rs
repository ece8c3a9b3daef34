fn main() {
    vortex_build::Kernels::new("src/main.rs").file("src/count.cu").compile();
}
