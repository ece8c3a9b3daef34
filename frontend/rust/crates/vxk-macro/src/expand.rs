//! What the macros expand to.

use crate::signatures::{Kernel, Program};
use crate::syntax::{code, group, placed_at, Declaration, Launch, Outcome};
use crate::types::TypeNames;
use proc_macro::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use std::fmt::Write;

const SUPPORT: &str = "::vortex::host::launch";

/// For each kernel, a check of its types and a macro that hands its input to [`launch`].
pub fn define_macros(input: TokenStream) -> Outcome<TokenStream> {
    let declaration = Declaration::parse(input.clone())?;
    let mut output = TokenStream::new();
    for name in &declaration.kernels {
        // The macro is defined even after an error, which its uses would otherwise bury.
        output.extend(check_layouts(name, &declaration).unwrap_or_else(|it| it.into_tokens()));
        let mut forwarded = TokenStream::from(TokenTree::from(name.clone()));
        forwarded.extend([group(Delimiter::Bracket, input.clone()), code("$($launch)*")]);
        let mut body = code("::vortex::__launch!");
        body.extend(group(Delimiter::Brace, forwarded));
        let mut rule = code("($($launch:tt)*) =>");
        rule.extend(group(Delimiter::Brace, body));
        output.extend(code("#[allow(unused_macros)] macro_rules!"));
        output.extend([TokenTree::from(name.clone()).into(), group(Delimiter::Brace, rule)]);
    }
    Ok(output)
}

/// A `cfg` or a stand-in type could make the two sides disagree, which no call would notice.
fn check_layouts(name: &Ident, declaration: &Declaration) -> Outcome<TokenStream> {
    let program = Program::read(name)?;
    let types = TypeNames { crate_name: &program.crate_name, declaration };
    let checks = program.kernel(name)?.layouts.iter().map(|layout| {
        let (host_type, size, alignment) =
            (types.for_host(&layout.type_name), &layout.size, &layout.alignment);
        let message = Literal::string(&format!(
            "`{host_type}` differs between the two sides: on the device it has {size} bytes, \
             aligned to {alignment}"
        ));
        code(&format!(
            "const _: () = {{
                 let layout = ::core::alloc::Layout::new::<{host_type}>();
                 let is_same = layout.size() == {size} && layout.align() == {alignment};
                 ::core::assert!(is_same, \"{{}}\", {message});
             }};"
        ))
    });
    Ok(placed_at(name.span(), checks.collect()))
}

/// `name [declaration] <<<shape>>>(arguments)` becomes `Launch(shape).name(arguments)`. `Launch` is
/// defined in a block of its own, where it cannot hide a name that the arguments use.
pub fn launch(input: TokenStream) -> Outcome<TokenStream> {
    let tokens = Vec::from_iter(input);
    let [TokenTree::Ident(name), TokenTree::Group(declaration), rest @ ..] = &tokens[..] else {
        panic!("only the macros that vxk! defines may use this one");
    };
    let declaration = Declaration::parse(declaration.stream())?;
    let mut launch = Launch::parse(name, rest)?;
    let program = Program::read(name)?;
    let types = TypeNames { crate_name: &program.crate_name, declaration: &declaration };
    let Ok(kernel) = program.kernel(name) else {
        // `vxk!` has said so, and once is enough.
        return Ok(code("::core::option::Option::<::vortex::host::Event>::None.unwrap()"));
    };
    let host_types =
        Vec::from_iter(kernel.parameters.iter().map(|it| types.for_host(&it.type_name)));
    launch.complete_casts(&host_types);
    let launcher = define_launcher(name, kernel, &program.image, &host_types);

    let place = launch.last_chevron;
    let mut shape = placed_at(place, code(&format!("{SUPPORT}::IntoShape::into_shape")));
    shape.extend(group(Delimiter::Parenthesis, TokenTree::from(launch.shape).into()));
    Ok(TokenStream::from_iter([
        group(Delimiter::Parenthesis, group(Delimiter::Brace, launcher)),
        group(Delimiter::Parenthesis, shape),
        placed_at(place, code(&format!(".{name}"))),
        TokenTree::from(launch.arguments).into(),
    ]))
}

fn define_launcher(name: &Ident, kernel: &Kernel, image: &str, types: &[String]) -> TokenStream {
    let (mut parameters, mut arguments) = (String::new(), String::new());
    for (index, (parameter, host_type)) in kernel.parameters.iter().zip(types).enumerate() {
        // The kernel's own names could be those of constants on the host's side.
        let variable = format!("{}_{index}", parameter.name);
        let (accepted, value) = if host_type.starts_with(['*', '&']) {
            let host_type = host_type.replace('&', "&'static ");
            (format!("impl {SUPPORT}::PointsTo<{host_type}>"), format!("{variable}.address()"))
        } else {
            (host_type.clone(), variable.clone())
        };
        let _ = write!(parameters, "{variable}: {accepted},");
        let _ = write!(arguments, "{SUPPORT}::argument(&{value}),");
    }
    let kernel_name = Literal::c_string(&std::ffi::CString::new(&*kernel.name).unwrap_or_default());
    code(&format!(
        "struct Launch({SUPPORT}::Shape);
         impl Launch {{
             fn {name}(self, {parameters}) -> ::vortex::host::Event {{
                 unsafe extern \"C\" {{ static {image}: u8; }}
                 let image = &raw const {image};
                 unsafe {{ {SUPPORT}::run(image, {kernel_name}, self.0, &[{arguments}]) }}
             }}
         }}
         Launch"
    ))
}
