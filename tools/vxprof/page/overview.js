// The figures of the whole run, and the table of kernels.

const kernels = profile.kernels.filter((kernel) => kernel.counted);
const totalCost = sum(kernels, costOf);
const kernelColour = (kernel) => colourAt(profile.kernels.indexOf(kernel));

function tiles(entries) {
  const made = entries
    .filter(Boolean)
    .map(([value, label]) =>
      element("div", { class: "tile" }, element("strong", {}, value), muted(label)),
    );
  return element("div", { class: "tiles" }, made);
}

function runTiles() {
  const instructions = sum(kernels, (kernel) => kernel.instructions);
  const threadInstructions = sum(kernels, (kernel) => kernel.threadInstructions);
  const launches = sum(profile.kernels, (kernel) => kernel.launches);
  const copies = Object.values(profile.copies);
  const transfers = sum(copies, (kind) => kind.count);
  return tiles([
    [profile.backend || "none", hasCycles ? `device, at ${profile.clockMhz} MHz` : "device"],
    [
      whole(launches),
      `${launches === 1 ? "launch" : "launches"} of ${counted(profile.kernels.length, "kernel")}`,
    ],
    [compact(instructions), "warp instructions"],
    hasCycles && [compact(sum(profile.kernels, costOf)), "cycles"],
    [ratio(threadInstructions, instructions).toFixed(1), `of ${WARP_LANES} lanes active`],
    [
      byteSize(sum(copies, (kind) => kind.bytes)),
      `in ${counted(transfers, "copy or fill", "copies and fills")}`,
    ],
  ]);
}

const flagged = (text, isBad) => (isBad ? element("span", { class: "warning" }, text) : text);
const wastes = (kernel, space) =>
  trafficOf(kernel).some((traffic) => traffic.space === space && isWasteful(traffic));

/** `value` orders the rows, and is shown unless there is a `show`. */
const KERNEL_COLUMNS = [
  {
    title: "Kernel",
    isText: true,
    value: (kernel) => kernel.label,
    show: (kernel) => [
      swatch(kernelColour(kernel)),
      element("span", { tip: clipped(kernel.signature) }, kernel.label),
    ],
  },
  { title: "Launches", value: (kernel) => kernel.launches },
  {
    title: `Share of ${COST_UNIT}`,
    isDefault: true,
    value: costOf,
    show: (kernel) => meter(ratio(costOf(kernel), totalCost), kernelColour(kernel)),
  },
  hasCycles && { title: "Cycles", value: (kernel) => kernel.cycles },
  { title: "Warp instructions", value: (kernel) => kernel.instructions },
  {
    title: "Instruction mix",
    tip: "Sorts by the share of floating point",
    value: (kernel) => ratio(kernel.mix.float, kernel.instructions),
    show: mixBar,
  },
  {
    title: "Active lanes",
    tip: `Of ${WARP_LANES}, in the average instruction`,
    value: (kernel) => kernel.activeLanes,
    show: (kernel) => flagged(kernel.activeLanes.toFixed(1), kernel.activeLanes < WARP_LANES / 2),
  },
  {
    title: "Transactions per access",
    tip: "Lines of global memory that a warp's access touches. A row of 32 floats is 2",
    value: (kernel) => kernel.transactionsPerAccess,
    show: (kernel) =>
      kernel.transactionsPerAccess
        ? flagged(kernel.transactionsPerAccess.toFixed(2), wastes(kernel, "global"))
        : "–",
  },
  {
    title: "Bank conflicts",
    tip: "Passes through shared memory beyond the fewest possible",
    value: (kernel) => kernel.bankConflicts,
    show: (kernel) => flagged(whole(kernel.bankConflicts), wastes(kernel, "shared")),
  },
  {
    title: "Spills",
    tip: "Loads and stores on the stack: spilled registers and local arrays",
    value: (kernel) => kernel.spills,
  },
].filter(Boolean);

/** Lets the keyboard do to a row what a click does. */
function clickableRow(onclick, properties, cells) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onclick();
  };
  return element(
    "tr",
    { class: "clickable", tabindex: 0, onclick, onkeydown, ...properties },
    cells,
  );
}

class KernelTable {
  static FILTER_FROM = 8;

  constructor(onChoose) {
    this.rows = new Map(kernels.map((kernel) => [kernel, this.makeRow(kernel, onChoose)]));
    this.headings = new Map(KERNEL_COLUMNS.map((column) => [column, this.makeHeading(column)]));
    this.body = element("tbody", {});
    this.sortBy(KERNEL_COLUMNS.find((column) => column.isDefault));

    const head = element("thead", {}, element("tr", {}, [...this.headings.values()]));
    const table = element(
      "div",
      { class: "scroll tall" },
      element("table", { class: "kernels" }, head, this.body),
    );
    const classes = Object.keys(CLASS_MEANINGS).filter((name) =>
      kernels.some((kernel) => kernel.mix[name]),
    );
    const filter = element("input", {
      type: "search",
      placeholder: "Filter by name",
      "aria-label": "Filter by name",
      oninput: (event) => this.filter(event.target.value.toLowerCase()),
    });
    this.node = card(
      "Kernels",
      "choose one to see its source",
      [table, legend(classes.map((name) => [classColour(name), name]))],
      kernels.length >= KernelTable.FILTER_FROM ? [filter] : [],
    );
  }

  makeRow(kernel, onChoose) {
    const cells = KERNEL_COLUMNS.map(({ isText, value, show }) =>
      element("td", { class: isText ? "left" : "" }, show ? show(kernel) : whole(value(kernel))),
    );
    return clickableRow(() => onChoose(kernel), {}, cells);
  }

  makeHeading(column) {
    const properties = { scope: "col", class: column.isText ? "left" : "", tip: column.tip };
    return element(
      "th",
      properties,
      link(column.title, () => this.sortBy(column)),
    );
  }

  sortBy(column) {
    this.ascends = column === this.sorted ? !this.ascends : Boolean(column.isText);
    this.headings.get(this.sorted)?.removeAttribute("aria-sort");
    this.headings.get(column).setAttribute("aria-sort", this.ascends ? "ascending" : "descending");
    this.sorted = column;

    const compare = column.isText ? (a, b) => a.localeCompare(b) : (a, b) => a - b;
    const sign = this.ascends ? 1 : -1;
    for (const kernel of kernels.toSorted(
      (a, b) => sign * compare(column.value(a), column.value(b)),
    ))
      this.body.append(this.rows.get(kernel));
  }

  filter(text) {
    for (const [kernel, row] of this.rows)
      row.hidden = !`${kernel.label} ${kernel.signature}`.toLowerCase().includes(text);
  }

  mark(chosen) {
    for (const [kernel, row] of this.rows) row.setAttribute("aria-current", kernel === chosen);
  }
}
