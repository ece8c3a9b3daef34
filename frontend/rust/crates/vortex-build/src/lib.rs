//! Compiles a crate's Vortex kernels from its `build.rs`, and has Cargo link them and the runtime.
//!
//! ```no_run
//! vortex_build::Kernels::new("src/main.rs").compile();
//! ```

#![deny(missing_docs)]

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

/// The device side of a crate.
pub struct Kernels {
    arguments: Vec<OsString>,
}

impl Kernels {
    /// `root` is the crate's root, such as `src/main.rs` or `src/lib.rs`. It is compiled with
    /// `cfg(vx_kernel)`, and with the package's edition and features.
    pub fn new(root: impl AsRef<Path>) -> Self {
        Self { arguments: vec![root.as_ref().into()] }
    }

    /// Adds a CUDA, C or C++ source or an object file to the program.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        self.flag(path.as_ref())
    }

    /// Passes one argument to vxrustc, such as `--kernels=a,b`.
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.arguments.push(flag.into());
        self
    }

    /// Runs vxrustc, which tells Cargo what to link. A failure ends the build script.
    pub fn compile(self) {
        let out_dir = env::var_os("OUT_DIR").expect("only a build script can compile kernels");
        let vxrustc = find_vxrustc();
        let mut command = Command::new(&vxrustc);
        command.arg("--cargo").arg(out_dir).args(package_flags()).args(self.arguments);
        // Cargo's rustc may be of any version, and the device side needs vxrustc's choice.
        command.env_remove("RUSTC");
        match command.status() {
            Ok(status) if status.success() => return,
            Ok(_) => {}
            Err(error) => eprintln!(
                "error: cannot run {}: {error}\n  note: put vxrustc on PATH, or set VXRUSTC to it",
                vxrustc.display()
            ),
        }
        process::exit(1);
    }
}

/// The one that `VXRUSTC` names, or that this crate came with, or that is on `PATH`.
fn find_vxrustc() -> PathBuf {
    println!("cargo:rerun-if-env-changed=VXRUSTC");
    // This crate lies equally deep in an installation and in vxcc's source.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../..");
    let siblings = ["bin/vxrustc", "build/bin/vxrustc"].map(|path| root.join(path));
    let chosen = env::var_os("VXRUSTC").map(PathBuf::from);
    chosen.or_else(|| siblings.into_iter().find(|path| path.exists())).unwrap_or("vxrustc".into())
}

fn package_flags() -> Vec<String> {
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let features = features.split_terminator(',').map(|name| format!("--cfg=feature=\"{name}\""));
    let edition = edition().map(|edition| format!("--edition={edition}"));
    let has_lines = env::var("DEBUG").is_ok_and(|level| level != "false");
    features.chain(edition).chain(has_lines.then(|| "-lineinfo".into())).collect()
}

/// Cargo does not tell a build script this. It is in the package's manifest, or its workspace's.
fn edition() -> Option<String> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    package.ancestors().find_map(|folder| {
        fs::read_to_string(folder.join("Cargo.toml")).ok()?.lines().find_map(|line| {
            let (key, value) = line.split_once('=')?;
            let year = value.split(['"', '\'']).nth(1)?;
            (key.trim() == "edition").then(|| year.to_owned())
        })
    })
}
