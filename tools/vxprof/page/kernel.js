// All about one kernel: what stands out, its charts, and its source.

const CACHE_NAMES = { icache: "instruction cache", dcache: "data cache", l2: "second level" };

function describeLaunches(kernel) {
  const MOST = 3;
  const shapes = kernel.shapes.toSorted((a, b) => b.launches - a.launches);
  const parts = shapes.slice(0, MOST).map(({ launches, grid, block, sharedBytes }) => {
    const shared = sharedBytes ? `, ${byteSize(sharedBytes)} shared` : "";
    return `${counted(launches, "launch", "launches")} of ${grid.join("×")} blocks of ${block.join("×")} threads${shared}`;
  });
  if (shapes.length > MOST) parts.push(counted(shapes.length - MOST, "other shape"));
  return parts.join(" · ");
}

function findingsCard(kernel, linkTo) {
  const MOST = 5;
  const LEAST_SHARE = 0.03;
  const items = kernel.lines
    .flatMap((line) => line.findings.map((finding) => ({ ...finding, line })))
    .filter((finding) => finding.weight >= LEAST_SHARE * kernel.instructions)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST)
    .map(({ line, cause, holdsOn, detail }) =>
      element("li", {}, linkTo(line), `: ${cause}, on ${holdsOn}`, muted(` · ${detail}`)),
    );
  return items.length > 0 && card("Worth a look", "", element("ul", { class: "findings" }, items));
}

function hottestLinesCard(kernel, linkTo) {
  const MOST = 8;
  const entries = kernel.lines.slice(0, MOST).map((line) => ({
    label: linkTo(line),
    count: costOf(line),
    colour: "var(--heat)",
    tip: `${whole(costOf(line))} ${COST_UNIT}\n${clipped(sourceText(line))}`,
  }));
  return card("Hottest lines", `by ${COST_UNIT}`, shareChart(entries, sum(kernel.lines, costOf)));
}

function mixCard(kernel) {
  const entries = Object.entries(kernel.mix).map(([name, count]) => ({
    label: name,
    count,
    colour: classColour(name),
    tip: `${counted(count, "instruction")}: ${CLASS_MEANINGS[name]}`,
  }));
  return card(
    "Instruction mix",
    `of ${whole(kernel.instructions)}`,
    shareChart(entries, kernel.instructions),
  );
}

function lanesCard(kernel) {
  return card("Active lanes", `${kernel.activeLanes.toFixed(1)} on average`, laneHistogram(kernel));
}

function memoryCard(kernel) {
  const all = trafficOf(kernel);
  const most = greatest(all, (traffic) => traffic.transactions);
  const rows = all.map((traffic) => ({
    label: `${traffic.space} ${traffic.kind}`,
    parts: [
      { fraction: traffic.fewestTransactions / most, colour: PLAIN_COLOUR },
      {
        fraction: (traffic.transactions - traffic.fewestTransactions) / most,
        colour: WASTE_COLOUR,
      },
    ],
    value: [whole(traffic.transactions), muted(` · ${brief(perAccess(traffic))} each`)],
    tip: `${counted(traffic.accesses, "access", "accesses")}, of ${byteSize(traffic.bytes)} in all`,
  }));
  const key = legend([
    [PLAIN_COLOUR, "needed"],
    [WASTE_COLOUR, "excess"],
  ]);
  return card("Memory", "transactions", [barChart(rows), key]);
}

function cyclesCard(kernel) {
  const stalls = Object.entries(kernel.stalls).map(([reason, count]) => ({
    label: reason,
    count,
    colour: WASTE_COLOUR,
  }));
  const entries = [
    { label: "issuing", count: kernel.instructions, colour: PLAIN_COLOUR },
    ...stalls,
  ];
  for (const entry of entries) entry.tip = counted(entry.count, "cycle");
  const chart = shareChart(
    entries,
    sum(entries, (entry) => entry.count),
  );
  const subtitle = `${whole(kernel.cycles)}, at ${ratio(kernel.instructions, kernel.cycles).toFixed(2)} instructions each`;
  return card("Cycles", subtitle, [
    chart,
    legend([
      [PLAIN_COLOUR, "at work"],
      [WASTE_COLOUR, "stalled"],
    ]),
  ]);
}

function cachesCard(kernel) {
  const rows = Object.entries(kernel.caches).map(([name, { hits, misses }]) => ({
    label: CACHE_NAMES[name] ?? name,
    parts: [{ fraction: ratio(hits, hits + misses), colour: PLAIN_COLOUR }],
    value: hits + misses > 0 ? percent(hits / (hits + misses)) : "no reads",
    tip: `${counted(hits, "hit")}, ${counted(misses, "miss", "misses")}`,
  }));
  return card("Caches", "reads that hit", barChart(rows));
}

function kernelSection(kernel) {
  const source = new SourceView(kernel);
  const linkTo = (line) => link(placeName(line), () => source.reveal(line));
  const signature =
    kernel.signature !== kernel.label && element("p", {}, element("code", {}, kernel.signature));
  const charts = [
    hottestLinesCard(kernel, linkTo),
    mixCard(kernel),
    memoryCard(kernel),
    lanesCard(kernel),
    hasCycles && [cyclesCard(kernel), cachesCard(kernel)],
  ];
  return element(
    "section",
    { id: "kernel", class: "stack" },
    element(
      "hgroup",
      {},
      element("h2", {}, kernel.label),
      signature,
      element("p", { class: "muted" }, describeLaunches(kernel)),
    ),
    findingsCard(kernel, linkTo),
    element("div", { class: hasCycles ? "columns of-three" : "columns" }, charts),
    source.nodes,
  );
}
