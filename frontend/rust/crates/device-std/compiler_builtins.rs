//! rustc links every crate with one of this name. The device library has what it would hold.

#![feature(compiler_builtins)]
#![compiler_builtins]
#![no_std]
