//! Takes the macros' input apart, and puts tokens together.

use proc_macro::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};

pub type Outcome<T> = Result<T, Complaint>;

/// A compile error.
pub struct Complaint {
    span: Span,
    message: String,
}

impl Complaint {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub fn into_tokens(self) -> TokenStream {
        let message = Literal::string(&self.message);
        placed_at(self.span, code(&format!("::core::compile_error! {{ {message} }}")))
    }
}

/// The tokens of generated source text.
pub fn code(text: &str) -> TokenStream {
    text.parse().unwrap_or_else(|error| panic!("cannot read `{text}`: {error}"))
}

pub fn group(delimiter: Delimiter, contents: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(delimiter, contents)).into()
}

/// Makes errors in the tokens point at `span`.
pub fn placed_at(span: Span, tokens: TokenStream) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(inner) = &token {
            token = Group::new(inner.delimiter(), placed_at(span, inner.stream())).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// A `macro_rules!` wraps what it has matched in a group without delimiters.
fn as_name(token: &TokenTree) -> Option<Ident> {
    match token {
        TokenTree::Ident(name) => Some(name.clone()),
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            match &Vec::from_iter(group.stream())[..] {
                [only] => as_name(only),
                _ => None,
            }
        }
        _ => None,
    }
}

/// `name, name; Type = path; Type = path`.
pub struct Declaration {
    pub kernels: Vec<Ident>,
    /// The host's path for a type, by the last part of the device's.
    pub host_types: Vec<(Ident, TokenStream)>,
}

impl Declaration {
    pub fn parse(input: TokenStream) -> Outcome<Self> {
        let tokens = Vec::from_iter(input);
        let mut clauses = tokens.split(|token| is_mark(token, ';'));
        let names = clauses.next().unwrap_or_default().split(|token| is_mark(token, ','));
        let kernels = names.filter(|name| !name.is_empty()).map(|name| match name {
            [only] => as_name(only),
            _ => None,
        });
        let host_types = clauses.filter(|clause| !clause.is_empty()).map(|clause| match clause {
            [name, equals, path @ ..] if is_mark(equals, '=') && !path.is_empty() => {
                Some((as_name(name)?, path.iter().cloned().collect()))
            }
            _ => None,
        });
        match (kernels.collect::<Option<Vec<_>>>(), host_types.collect()) {
            (Some(kernels), Some(host_types)) if !kernels.is_empty() => {
                Ok(Self { kernels, host_types })
            }
            _ => Err(Complaint::new(
                Span::call_site(),
                "expected `vxk!(kernel, ...)`, or `vxk!(kernel; Type = path::on::the::Host)`",
            )),
        }
    }
}

/// `<<<shape>>>(arguments)`.
pub struct Launch {
    /// In parentheses, as a tuple.
    pub shape: Group,
    /// Where the method's name is said to be, since rustc suggests edits from there on.
    pub last_chevron: Span,
    pub arguments: Group,
}

impl Launch {
    /// Writes `types[i]` for the `_` of an argument that ends in `as _`. A pointer parameter takes
    /// several types, so rustc could not infer it.
    pub fn complete_casts(&mut self, types: &[String]) {
        let mut tokens = Vec::from_iter(self.arguments.stream());
        let arguments = tokens.split_mut(|token| is_mark(token, ',')).filter(|it| !it.is_empty());
        let arguments = Vec::from_iter(arguments);
        // Otherwise the count is wrong, or a comma is inside an argument, as in `f::<A, B>()`.
        if arguments.len() != types.len() {
            return;
        }
        for (argument, name) in arguments.into_iter().zip(types) {
            if let [.., keyword, blank] = argument {
                if keyword.to_string() == "as" && blank.to_string() == "_" {
                    *blank =
                        Group::new(Delimiter::None, placed_at(blank.span(), code(name))).into();
                }
            }
        }
        let span = self.arguments.span();
        self.arguments = Group::new(Delimiter::Parenthesis, tokens.into_iter().collect());
        self.arguments.set_span(span);
    }

    /// Matches the chevrons from both ends, so `n >> 3` and `size_of::<T>()` may stand between.
    pub fn parse(name: &Ident, tokens: &[TokenTree]) -> Outcome<Self> {
        let are = |mark, chevrons: [&TokenTree; 3]| chevrons.iter().all(|it| is_mark(it, mark));
        match tokens {
            [a, b, c, shape @ .., x, y, z, TokenTree::Group(arguments)]
                if are('<', [a, b, c])
                    && are('>', [x, y, z])
                    && arguments.delimiter() == Delimiter::Parenthesis =>
            {
                let mut shape = Group::new(Delimiter::Parenthesis, shape.iter().cloned().collect());
                shape.set_span(a.span());
                Ok(Self { shape, last_chevron: z.span(), arguments: arguments.clone() })
            }
            _ => Err(Complaint::new(
                tokens.first().map_or(name.span(), TokenTree::span),
                format!("expected `{name}!(<<<grid, block>>>(arguments))`"),
            )),
        }
    }
}
