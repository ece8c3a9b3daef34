// The page's data, and how numbers and elements are made. No script here parses HTML: names and
// source text only ever become text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const profile = data.profile;
const hasCycles = "clockMhz" in profile;
const WARP_LANES = 32;

/** What makes a kernel or a line hot. */
const COST_UNIT = hasCycles ? "cycles" : "instructions";
const costOf = (item) => item[COST_UNIT] ?? 0;

const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const greatest = (items, valueOf) => items.reduce((most, item) => Math.max(most, valueOf(item)), 0);
const ratio = (part, whole) => (whole ? part / whole : 0);

const whole = (value) => value.toLocaleString("en-US");
const percent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const brief = (value) => String(Number(value.toFixed(2)));
const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;

const clipped = (text, most = 400) => (text.length > most ? `${text.slice(0, most)}…` : text);

function scaled(value, step, units, digits = 3) {
  let index = 0;
  for (; value >= step && index + 1 < units.length; ++index) value /= step;
  return `${Number(value.toPrecision(digits))} ${units[index]}`.trim();
}

const compact = (value) =>
  value < 1e6 ? whole(value) : scaled(value, 1000, ["", "k", "M", "G", "T"]);
const byteSize = (bytes) => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"], 4);
const duration = (nanoseconds, digits) =>
  scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"], digits);

/** Properties named on… are listeners, `style` is an object, and `tip` is a tooltip's text. */
function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style")
      Object.entries(value).forEach(([k, v]) => node.style.setProperty(k, v));
    else if (name === "tip") attachTooltip(node, () => value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const muted = (text) => element("span", { class: "muted" }, text);
const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);
const link = (text, onclick) => button(text, onclick, { class: "link" });

function card(title, subtitle, content, tools = []) {
  const toolbar = tools.length > 0 && element("div", { class: "tools" }, tools);
  const heading = element(
    "div",
    { class: "title" },
    element("h2", {}, title),
    muted(subtitle),
    toolbar,
  );
  return element("section", { class: "card" }, heading, content);
}

/** `textAt` gets the pointer's event, and may give nothing. */
function attachTooltip(node, textAt) {
  const tooltip = document.getElementById("tooltip");
  const MARGIN = 14;
  node.addEventListener("pointermove", (event) => {
    tooltip.textContent = textAt(event) ?? "";
    tooltip.hidden = !tooltip.textContent;
    const fit = (position, size, room) =>
      `${Math.max(0, position + MARGIN + size > room ? position - MARGIN - size : position + MARGIN)}px`;
    tooltip.style.left = fit(event.clientX, tooltip.offsetWidth, innerWidth);
    tooltip.style.top = fit(event.clientY, tooltip.offsetHeight, innerHeight);
  });
  node.addEventListener("pointerleave", () => (tooltip.hidden = true));
}

/** The kinds of memory access that a kernel or a line has made. */
function trafficOf(item) {
  return Object.entries(item.memory)
    .flatMap(([space, kinds]) =>
      Object.entries(kinds).map(([kind, traffic]) => ({ space, kind, ...traffic })),
    )
    .filter((traffic) => traffic.accesses > 0);
}

const perAccess = (traffic) => ratio(traffic.transactions, traffic.accesses);
const fewestPerAccess = (traffic) => ratio(traffic.fewestTransactions, traffic.accesses);

/** A row that straddles one more line than it must is not worth a warning. */
const isWasteful = (traffic) => traffic.transactions > 1.5 * traffic.fewestTransactions;
