// Puts the page together. The address names the chosen kernel, so links and the Back button work.

function chosenKernel() {
  const number = Number(/^#kernel-(\d+)$/.exec(location.hash)?.[1]);
  return kernels[number - 1] ?? kernels[0];
}

function setUpTheme(onChange) {
  const toggle = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const update = () => {
    toggle.textContent = isDark() ? "Light" : "Dark";
    onChange();
  };
  toggle.addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    update();
  });
  system.addEventListener("change", update);
  toggle.hidden = false;
  update();
}

function main() {
  const choose = (kernel) => (location.hash = `kernel-${kernels.indexOf(kernel) + 1}`);
  const table = kernels.length > 0 && new KernelTable(choose);
  const timeline = events.length > 0 && new Timeline(choose);
  const notes = profile.notes.map((note) => element("p", { class: "note" }, note));
  const page = element("main", {}, notes, runTiles(), timeline.node, table.node);
  document.querySelector("main").replaceWith(page);
  setUpTheme(() => timeline && timeline.draw());
  if (!table) return;

  const showChosen = () => {
    const section = kernelSection(chosenKernel());
    const previous = document.getElementById("kernel");
    if (previous) previous.replaceWith(section);
    else page.append(section);
    table.mark(chosenKernel());
  };
  addEventListener("hashchange", showChosen);
  showChosen();
}

main();
