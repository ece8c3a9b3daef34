// A kernel's source, with each line's figures beside it and its machine code beneath.

const sources = new Map(data.sources.map((source) => [source.file, source]));

function tokensOf(source) {
  source.tokens ??= source.text ? tokenize(source.file, source.text) : [];
  return source.tokens;
}

function placeName(line) {
  return line.file
    ? `${sources.get(line.file).name.split("/").at(-1)}:${line.line}`
    : clipped(line.function, 60);
}

function sourceText(line) {
  const pieces = (line.file && tokensOf(sources.get(line.file))[line.line - 1]) || [];
  return pieces
    .map(([text]) => text)
    .join("")
    .trim();
}

function trafficBadge(label, traffic) {
  const tip =
    `${counted(traffic.accesses, "access", "accesses")}, of ${brief(perAccess(traffic))} transactions each.\n` +
    `The fewest possible is ${brief(fewestPerAccess(traffic))}.`;
  const properties = { class: isWasteful(traffic) ? "badge wasteful" : "badge", tip };
  return element("span", properties, `${label} ×${brief(perAccess(traffic))}`);
}

/** At most two, since the column is as wide as its widest cell. */
function trafficBadges(line) {
  const MOST = 2;
  const all = trafficOf(line).filter((traffic) => traffic.space !== "constant");
  const nameOf = (traffic) => `${traffic.space} ${traffic.kind}`;
  all.sort((a, b) => b.transactions - a.transactions);
  const rest = all.slice(MOST).map((traffic) => `${nameOf(traffic)} ×${brief(perAccess(traffic))}`);
  return [
    all.slice(0, MOST).map((traffic) => trafficBadge(nameOf(traffic), traffic)),
    rest.length > 0 && element("span", { class: "badge", tip: rest.join("\n") }, `+${rest.length}`),
  ];
}

class SourceView {
  static CONTEXT_LINES = 4;

  constructor(kernel) {
    this.totalCost = sum(kernel.lines, costOf);
    this.greatestCost = greatest(kernel.lines, costOf);
    this.rows = new Map();

    // The hottest file comes first, and code without a line last.
    const byFile = new Map();
    for (const line of kernel.lines) {
      if (!byFile.has(line.file)) byFile.set(line.file, []);
      byFile.get(line.file).push(line);
    }
    const files = [...byFile].filter(([file]) => file);
    this.nodes = files.map(([file, lines]) => this.fileCard(sources.get(file), lines));
    if (byFile.has(undefined)) this.nodes.push(this.functionCard(byFile.get(undefined)));
  }

  reveal(line) {
    document.querySelector(".target")?.classList.remove("target");
    const row = this.rows.get(line);
    row.classList.add("target");
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center", inline: "start" });
  }

  fileCard(source, lines) {
    const tokens = tokensOf(source);
    const byNumber = new Map(lines.map((line) => [line.line, line]));
    const rowAt = (number) => {
      const text = highlighted(tokens[number - 1]);
      const line = byNumber.get(number);
      return line
        ? this.lineRow(line, number, text)
        : element("tr", {}, this.cells(number, null, null, text));
    };

    const shown = new Set(byNumber.keys());
    for (const number of byNumber.keys())
      for (
        let near = number - SourceView.CONTEXT_LINES;
        near <= number + SourceView.CONTEXT_LINES;
        ++near
      )
        if (near >= 1 && near <= tokens.length) shown.add(near);

    const rows = [];
    let next = 1;
    for (const number of [...shown].sort((a, b) => a - b)) {
      rows.push(this.fold(next, Math.min(number, tokens.length + 1), rowAt), rowAt(number));
      next = number + 1;
    }
    rows.push(this.fold(next, tokens.length + 1, rowAt));

    const subtitle = source.text
      ? "choose a line to see its machine code"
      : "the file could not be read";
    return card(source.name, subtitle, this.table("Line", "Source", rows));
  }

  functionCard(lines) {
    const rows = lines.map((line) => this.lineRow(line, "", clipped(line.function)));
    return card("Code without a source line", "by function", this.table("", "Function", rows));
  }

  table(first, last, rows) {
    const figures = [first, "Share", hasCycles && "Cycles", "Instructions", "Lanes"]
      .filter((title) => title !== false)
      .map((title) => element("th", { scope: "col" }, title));
    const texts = ["Transactions per access", last].map((title) =>
      element("th", { scope: "col", class: "left" }, title),
    );
    const head = element("thead", {}, element("tr", {}, figures, texts));
    return element(
      "div",
      { class: "scroll" },
      element("table", { class: "source" }, head, element("tbody", {}, rows)),
    );
  }

  /** The lines from `begin` up to `end`, behind a button that shows the nearest of them. */
  fold(begin, end, rowAt) {
    const FEWEST = 4;
    const AT_ONCE = 500;
    const range = (from, to) =>
      Array.from({ length: Math.max(to - from, 0) }, (_, index) => rowAt(from + index));
    if (end - begin < FEWEST) return range(begin, end);

    const unfold = () => {
      if (end - begin <= 2 * AT_ONCE) return row.replaceWith(...range(begin, end));
      const middle = this.fold(begin + AT_ONCE, end - AT_ONCE, rowAt);
      row.replaceWith(...range(begin, begin + AT_ONCE), ...middle, ...range(end - AT_ONCE, end));
    };
    const opener = link(`⋯ ${whole(end - begin)} lines`, unfold);
    const row = element(
      "tr",
      { class: "fold" },
      element("td", { colspan: hasCycles ? 7 : 6 }, opener),
    );
    return [row];
  }

  cells(number, counts, badges, text) {
    const figures = [
      counts && percent(ratio(costOf(counts), this.totalCost)),
      ...(hasCycles ? [counts && whole(counts.cycles)] : []),
      counts && whole(counts.instructions),
      counts && ratio(counts.threadInstructions, counts.instructions).toFixed(1),
    ];
    return [
      element("td", { class: "number" }, number),
      figures.map((figure) => element("td", {}, figure)),
      element("td", { class: "left" }, badges),
      element("td", { class: "text" }, text),
    ];
  }

  lineRow(line, number, text) {
    let machineRows = [];
    const toggle = () => {
      if (!getSelection().isCollapsed) return;
      const opens = machineRows.length === 0;
      machineRows.forEach((machineRow) => machineRow.remove());
      machineRows = opens ? line.code.map((site) => this.machineRow(site)) : [];
      machineRows.toReversed().forEach((machineRow) => row.after(machineRow));
      row.setAttribute("aria-expanded", opens);
    };
    const properties = {
      "aria-expanded": false,
      style: { "--hot": ratio(costOf(line), this.greatestCost) },
    };
    const row = clickableRow(
      toggle,
      properties,
      this.cells(number, line, trafficBadges(line), text),
    );
    this.rows.set(line, row);
    return row;
  }

  machineRow([
    address,
    text,
    instructions,
    threadInstructions,
    cycles,
    accesses,
    transactions,
    fewestTransactions,
  ]) {
    const badge = accesses > 0 && trafficBadge("", { accesses, transactions, fewestTransactions });
    const cells = this.cells(
      "",
      { instructions, threadInstructions, cycles },
      badge,
      `    ${address}  ${text}`,
    );
    return element("tr", { class: "machine" }, cells);
  }
}
