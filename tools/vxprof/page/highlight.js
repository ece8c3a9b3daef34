// Just enough of a lexer to colour C++, Rust and Python.

const KEYWORDS = `__\\w+__ and as auto bool break case char class const constexpr continue def do double
  elif else enum extern false False float fn for if impl import in inline int let long loop match mut
  namespace None not or pub return short signed sizeof static struct switch template true True typedef
  typename unsafe unsigned use using void volatile while with`.split(/\s+/);

function lexerFor(file) {
  const isPython = file.endsWith(".py");
  const comment = isPython ? /#.*|"""[^]*?"""/ : /\/\/.*|\/\*[^]*?\*\//;
  const quoted = isPython ? /'(?:\\.|[^'\\\n])*'/ : /'(?:\\.|[^'\\\n])'/;
  const literal = `"(?:\\\\.|[^"\\\\\\n])*"|${quoted.source}|\\b\\d[\\w.]*`;
  const keyword = `\\b(?:${KEYWORDS.join("|")})\\b|#\\w+`;
  return new RegExp(`(?<comment>${comment.source})|(?<literal>${literal})|(?<keyword>${keyword})`, "g");
}

/** For each line of the text, its pieces as [text, class or undefined]. */
function tokenize(file, text) {
  const lines = [[]];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1).push([part, kind]);
    });

  let position = 0;
  for (const match of text.matchAll(lexerFor(file))) {
    add(text.slice(position, match.index));
    add(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    position = match.index + match[0].length;
  }
  add(text.slice(position));
  return lines;
}

const highlighted = (pieces = []) =>
  pieces.map(([text, kind]) => (kind ? element("span", { class: kind }, text) : text));
