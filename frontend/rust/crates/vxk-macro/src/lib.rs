//! `vxk!(name)`, which makes the launch macro `name!(<<<grid, block>>>(arguments))`.
//!
//! The host's compilation never sees the kernels. So vxrustc compiles them first and writes down
//! their signatures, and each launch becomes a call of a method with the kernel's parameter types.
//! rustc then checks the arguments as it does any call's, and points at the user's own tokens.

mod expand;
mod signatures;
mod syntax;
mod types;

use proc_macro::TokenStream;
use syntax::Complaint;

/// `vxk!(name)` defines the macro `name!`, which launches the kernel of that name:
///
/// ```ignore
/// vxk!(scale);
/// scale!(<<<grid, block>>>(&mut buffer, 2.0)).wait()?;
/// scale!(<<<grid, block, shared_bytes>>>(&mut buffer, 2.0)).wait()?;
/// ```
///
/// Several names may be given. A type that the host knows by another path than the kernel does is
/// given after them: `vxk!(shade, blur; Scene = crate::scene::Scene)`.
#[proc_macro]
pub fn vxk(input: TokenStream) -> TokenStream {
    expand::define_macros(input).unwrap_or_else(Complaint::into_tokens)
}

#[doc(hidden)]
#[proc_macro]
pub fn __launch(input: TokenStream) -> TokenStream {
    expand::launch(input).unwrap_or_else(Complaint::into_tokens)
}
