//! Reads the file in which vxrustc describes the kernels; `Signatures.h` there gives its form.

use crate::syntax::{Complaint, Outcome};
use proc_macro::Ident;
use std::{env, fs};

const FILE_VARIABLE: &str = "VXCC_RUST_KERNELS";

#[derive(Default)]
pub struct Program {
    /// The name with which the paths of the program's own types begin.
    pub crate_name: String,
    /// The symbol of the kernel image.
    pub image: String,
    kernels: Vec<Kernel>,
}

#[derive(Default)]
pub struct Kernel {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub layouts: Vec<Layout>,
}

pub struct Parameter {
    pub name: String,
    pub type_name: String,
}

/// How the device lays out a struct or an enum that the kernel gets, or gets a pointer to.
pub struct Layout {
    pub type_name: String,
    pub size: String,
    pub alignment: String,
}

impl Program {
    /// `asker` takes the blame for a failure.
    pub fn read(asker: &Ident) -> Outcome<Self> {
        let complain = |message| Complaint::new(asker.span(), message);
        let path = env::var_os(FILE_VARIABLE).ok_or_else(|| {
            complain(
                "the kernels have not been compiled: build with vxrustc, or under Cargo call \
                 `vortex_build::Kernels::new(\"src/main.rs\").compile()` in build.rs"
                    .into(),
            )
        })?;
        let text = fs::read_to_string(&path)
            .map_err(|error| complain(format!("cannot read {path:?}: {error}")))?;
        Self::parse(&text)
            .ok_or_else(|| complain(format!("{path:?} is from another release of vxrustc")))
    }

    fn parse(text: &str) -> Option<Self> {
        let mut program = Self::default();
        for line in text.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["crate", name] => program.crate_name = name.into(),
                ["image", symbol] => program.image = symbol.into(),
                ["kernel", name] => {
                    program.kernels.push(Kernel { name: name.into(), ..Kernel::default() });
                }
                ["parameter", name, type_name] => {
                    let parameter = Parameter { name: name.into(), type_name: type_name.into() };
                    program.kernels.last_mut()?.parameters.push(parameter);
                }
                ["layout", type_name, size, alignment] => {
                    let [type_name, size, alignment] = [type_name, size, alignment].map(Into::into);
                    program.kernels.last_mut()?.layouts.push(Layout { type_name, size, alignment });
                }
                _ => return None,
            }
        }
        Some(program)
    }

    pub fn kernel(&self, name: &Ident) -> Outcome<&Kernel> {
        let written = name.to_string();
        let wanted = written.trim_start_matches("r#");
        self.kernels.iter().find(|kernel| kernel.name == wanted).ok_or_else(|| {
            let names: Vec<_> = self.kernels.iter().map(|it| format!("`{}`", it.name)).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            let message = format!(
                "there is no kernel `{wanted}`; the device side has {known}\n\
                 a kernel is a `#[no_mangle] pub extern \"C\" fn` that returns nothing, and is \
                 among those of --kernels if that is given"
            );
            Complaint::new(name.span(), message)
        })
    }
}
