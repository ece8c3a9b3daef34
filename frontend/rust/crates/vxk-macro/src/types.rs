//! Turns the device's name for a type, as debug information has it, into one that the host can use.

use crate::syntax::Declaration;

const STANDARD_CRATES: [&str; 3] = ["core", "alloc", "std"];

pub struct TypeNames<'a> {
    pub crate_name: &'a str,
    pub declaration: &'a Declaration,
}

impl TypeNames<'_> {
    /// Rewrites each path in a name such as `*const core::option::Option<app::Ray>`.
    pub fn for_host(&self, mut name: &str) -> String {
        let is_in_path = |c: char| c == ':' || c == '_' || c.is_alphanumeric() || !c.is_ascii();
        let mut result = String::new();
        while let Some(first) = name.chars().next() {
            let end = name.find(|c| is_in_path(c) != is_in_path(first)).unwrap_or(name.len());
            let (piece, rest) = name.split_at(end);
            result += &self.path_for_host(piece);
            name = rest;
        }
        result
    }

    fn path_for_host(&self, path: &str) -> String {
        let parts: Vec<&str> = path.split("::").collect();
        let [root, modules @ .., last] = &parts[..] else { return path.into() };
        let given = self.declaration.host_types.iter().find(|(name, _)| name.to_string() == *last);
        if let Some((_, host_path)) = given {
            return host_path.to_string();
        }
        if !STANDARD_CRATES.contains(root) {
            let root = if *root == self.crate_name { "crate".into() } else { format!("::{root}") };
            return root + &path[parts[0].len()..];
        }
        // The standard library defines its types in private modules below the public ones.
        let public =
            if modules.starts_with(&["sync", "atomic"]) { 2 } else { modules.len().min(1) };
        [&["::std"], &modules[..public], &[last]].concat().join("::")
    }
}
