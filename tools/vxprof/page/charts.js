// Bars and histograms. Each prints its figures too, so that colour is never the only cue.

const PALETTE = [
  "#4c86d9",
  "#f08c35",
  "#43a86f",
  "#d95c68",
  "#9a78d6",
  "#38aebb",
  "#d4af37",
  "#d97cb5",
  "#a07d62",
  "#8793a3",
  "#8fb339",
];
const colourAt = (index) => PALETTE[index % PALETTE.length];
const [PLAIN_COLOUR, WASTE_COLOUR] = PALETTE;

const CLASS_MEANINGS = {
  integer: "integer arithmetic, and addresses",
  float: "floating-point arithmetic and conversions",
  load: "loads",
  store: "stores",
  atomic: "atomics",
  branch: "branches, calls and returns",
  mask: "splits, joins and other changes of the active lanes",
  sync: "barriers and fences",
  warp: "votes and shuffles",
  system: "reads of threadIdx and other special registers",
  tensor: "warp products",
};
const classColour = (name) => colourAt(Object.keys(CLASS_MEANINGS).indexOf(name));

const swatch = (colour) => element("span", { class: "swatch", style: { background: colour } });

function legend(entries) {
  const items = entries.map(([colour, text]) => element("span", {}, swatch(colour), text));
  return element("div", { class: "legend" }, items);
}

/** Each part has a `fraction` of the whole width and a `colour`, and may have a `tip`. */
function bar(parts) {
  const pieces = parts
    .filter((part) => part.fraction > 0)
    .map(({ fraction, colour, ...properties }) =>
      element("span", { style: { width: percent(fraction), background: colour }, ...properties }),
    );
  return element("div", { class: "bar" }, pieces);
}

function meter(fraction, colour) {
  return element("div", { class: "meter" }, bar([{ fraction, colour }]), percent(fraction));
}

/** Each row has a `label`, the `parts` of its bar, and a `value` to print. */
function barChart(rows) {
  const cells = rows.map(({ label, parts, value, tip }) =>
    [label, bar(parts), value].map((content) => element("div", { tip }, content)),
  );
  return element("div", { class: "bars" }, cells);
}

/** The shares of `total` that the entries have, largest first. */
function shareChart(entries, total) {
  const most = greatest(entries, (entry) => entry.count);
  const rows = entries
    .filter((entry) => entry.count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ label, count, colour, tip }) => ({
      label,
      parts: [{ fraction: count / most, colour }],
      value: percent(ratio(count, total)),
      tip,
    }));
  return barChart(rows);
}

function mixBar(kernel) {
  return bar(
    Object.entries(kernel.mix).map(([name, count]) => {
      const fraction = ratio(count, kernel.instructions);
      return { fraction, colour: classColour(name), tip: `${name}: ${percent(fraction)}` };
    }),
  );
}

function laneHistogram(kernel) {
  const counts = kernel.laneHistogram.slice(1);
  const most = Math.max(...counts);
  const columns = counts.map((count, index) => {
    const share = percent(ratio(count, kernel.instructions));
    const tip = `${counted(index + 1, "lane")}: ${counted(count, "instruction")} (${share})`;
    const height = count > 0 ? `max(2px, ${percent(count / most)})` : "0";
    return element(
      "div",
      { tip },
      element("span", { style: { height, background: PLAIN_COLOUR } }),
    );
  });
  const ticks = counts.map((_, index) =>
    element("span", {}, (index === 0 || index % 8 === 7) && index + 1),
  );
  const label = `${kernel.activeLanes.toFixed(1)} lanes are active on average`;
  return [
    element("div", { class: "histogram", role: "img", "aria-label": label }, columns),
    element("div", { class: "axis" }, ticks),
  ];
}
