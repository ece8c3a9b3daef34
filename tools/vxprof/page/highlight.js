// Just enough of a lexer to colour C++, Rust and Python.

const BRACES = { comment: /\/\/.*|\/\*[^]*?\*\//, quoted: /'(?:\\.|[^'\\\n])'/ };

/** By the suffix of a file. Any other is taken for CUDA. */
const LANGUAGES = {
  cu: {
    ...BRACES,
    keywords: `__\\w+__ auto bool break case char class const constexpr continue do double else enum
      extern false float for if inline int long namespace return short sizeof static struct switch
      template true typedef typename unsigned using void volatile while`,
  },
  rs: {
    ...BRACES,
    keywords: `as break const continue else enum extern false fn for if impl in let loop match mod
      mut pub return static struct true unsafe use while`,
  },
  py: {
    comment: /#.*|"""[^]*?"""/,
    quoted: /'(?:\\.|[^'\\\n])*'/,
    keywords: `and as assert class def elif else False for from if import in is lambda None not or
      return True while with`,
  },
};

function lexerFor(file) {
  const { comment, quoted, keywords } = LANGUAGES[/\.(rs|py)$/.exec(file)?.[1] ?? "cu"];
  const literal = [/"(?:\\.|[^"\\\n])*"/, quoted, /\b\d[\w.]*/]
    .map((part) => part.source)
    .join("|");
  const keyword = `\\b(?:${keywords.split(/\s+/).join("|")})\\b|#\\w+`;
  return new RegExp(
    `(?<comment>${comment.source})|(?<literal>${literal})|(?<keyword>${keyword})`,
    "g",
  );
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
    add(
      match[0],
      Object.keys(match.groups).find((kind) => match.groups[kind]),
    );
    position = match.index + match[0].length;
  }
  add(text.slice(position));
  return lines;
}

const highlighted = (pieces = []) =>
  pieces.map(([text, kind]) => (kind ? element("span", { class: kind }, text) : text));
