// Launches and copies over time, a row for each stream. A canvas, since there may be 50,000.

const events = data.events.map(([track, begin, end, kernelIndex, amount, text]) => {
  const kernel = profile.kernels[kernelIndex];
  if (!kernel)
    return { track, begin, end, name: text, colour: "#8793a3", detail: byteSize(amount) };
  const detail = [kernel.counted && counted(amount, "warp instruction"), text]
    .filter(Boolean)
    .join("\n");
  return { track, begin, end, name: kernel.label, colour: colourAt(kernelIndex), detail, kernel };
});

class Timeline {
  static AXIS_HEIGHT = 22;
  static ROW_HEIGHT = 30;
  static MAX_ROWS = 64;
  static SHORTEST_SPAN = 100;

  constructor(onChoose) {
    const isOneProcess = data.tracks.every((track) => track.pid === data.tracks[0].pid);
    this.labels = data.tracks
      .slice(0, Timeline.MAX_ROWS)
      .map((track) => `${isOneProcess ? "" : `process ${track.pid}, `}stream ${track.stream}`);
    this.left = isOneProcess ? 80 : 190;
    this.length = Math.max(
      greatest(events, (event) => event.end),
      Timeline.SHORTEST_SPAN,
    );
    this.begin = 0;
    this.span = this.length;

    const height = Timeline.AXIS_HEIGHT + this.labels.length * Timeline.ROW_HEIGHT;
    this.canvas = element("canvas", {
      role: "img",
      "aria-label": "Timeline of launches and copies",
      style: { height: `${height}px` },
    });
    this.listen(onChoose);
    new ResizeObserver(() => this.draw()).observe(this.canvas);

    this.node = card(
      "Timeline",
      this.subtitle(),
      element("div", { class: "scroll tall" }, this.canvas),
      [
        button("+", () => this.zoom(1 / 2), { "aria-label": "Zoom in" }),
        button("−", () => this.zoom(2), { "aria-label": "Zoom out" }),
        button("All", () => this.show(0, this.length)),
      ],
    );
  }

  subtitle() {
    return [
      hasCycles ? "the device's time" : "the host's time, slowed by counting",
      events.length < data.eventCount &&
        `the first ${whole(events.length)} of ${whole(data.eventCount)} events`,
      this.labels.length < data.tracks.length && `the first ${this.labels.length} streams`,
      "drag to move, Ctrl and wheel to zoom",
    ]
      .filter(Boolean)
      .join(" · ");
  }

  get width() {
    return this.canvas.clientWidth - this.left;
  }

  xOf(time) {
    return this.left + ((time - this.begin) / this.span) * this.width;
  }

  listen(onChoose) {
    const CLICK_SLACK = 4;
    let grab = null;
    this.canvas.addEventListener("pointerdown", (pointer) => {
      grab = { x: pointer.clientX, begin: this.begin };
      this.canvas.setPointerCapture(pointer.pointerId);
    });
    this.canvas.addEventListener("pointermove", (pointer) => {
      if (grab)
        this.show(grab.begin - ((pointer.clientX - grab.x) / this.width) * this.span, this.span);
    });
    this.canvas.addEventListener("pointerup", (pointer) => {
      const kernel = this.eventAt(pointer)?.kernel;
      if (grab && Math.abs(pointer.clientX - grab.x) < CLICK_SLACK && kernel?.counted)
        onChoose(kernel);
    });
    this.canvas.addEventListener("lostpointercapture", () => (grab = null));
    this.canvas.addEventListener("wheel", (wheel) => {
      if (!wheel.ctrlKey && !wheel.metaKey) return;
      wheel.preventDefault();
      this.zoom(wheel.deltaY > 0 ? 1.25 : 0.8, (wheel.offsetX - this.left) / this.width);
    });
    attachTooltip(this.canvas, (pointer) => {
      const event = this.eventAt(pointer);
      return (
        event &&
        `${event.name}\n${duration(event.end - event.begin)}, from ${duration(event.begin, 4)}\n${event.detail}`
      );
    });
  }

  eventAt({ offsetX, offsetY }) {
    const track = Math.floor((offsetY - Timeline.AXIS_HEIGHT) / Timeline.ROW_HEIGHT);
    const within = (slack) => (event) =>
      event.track === track &&
      this.xOf(event.begin) - slack <= offsetX &&
      offsetX <= this.xOf(event.end) + slack;
    return offsetX < this.left - 2 ? undefined : (events.find(within(0)) ?? events.find(within(3)));
  }

  /** `anchor` is the fraction of the width that stays in place. */
  zoom(factor, anchor = 0.5) {
    const span = Math.min(Math.max(this.span * factor, Timeline.SHORTEST_SPAN), this.length);
    this.show(this.begin + (this.span - span) * anchor, span);
  }

  show(begin, span) {
    this.span = span;
    this.begin = Math.min(Math.max(begin, 0), this.length - span);
    this.draw();
  }

  draw() {
    const { canvas } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.fillStyle = getComputedStyle(canvas).color;

    this.labels.forEach((label, track) =>
      pen.fillText(label, 0, this.topOf(track) + Timeline.ROW_HEIGHT / 2),
    );
    this.drawAxis(pen);
    const drawnUpTo = this.labels.map(() => -Infinity);
    for (const event of events) {
      const from = Math.max(this.xOf(event.begin), this.left);
      const to = Math.min(this.xOf(event.end), canvas.clientWidth);
      // Of the events that share a pixel, one is enough.
      if (to < from || !(to > drawnUpTo[event.track])) continue;
      drawnUpTo[event.track] = Math.max(to, from + 0.5);
      this.drawEvent(pen, event, Math.min(from, canvas.clientWidth - 1), Math.max(to - from, 1));
    }
  }

  topOf(track) {
    return Timeline.AXIS_HEIGHT + track * Timeline.ROW_HEIGHT;
  }

  drawAxis(pen) {
    const TICK_PIXELS = 110;
    const rough = (this.span * TICK_PIXELS) / Math.max(this.width, TICK_PIXELS);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    for (let tick = Math.ceil(this.begin / step); tick * step <= this.begin + this.span; ++tick) {
      const x = Math.round(this.xOf(tick * step));
      const label = tick === 0 ? "0" : duration(tick * step, 12);
      pen.globalAlpha = 0.15;
      pen.fillRect(x, 0, 1, this.canvas.clientHeight);
      pen.globalAlpha = 0.7;
      if (x + 4 + pen.measureText(label).width < this.canvas.clientWidth)
        pen.fillText(label, x + 4, 9);
    }
    pen.globalAlpha = 1;
  }

  drawEvent(pen, event, x, width) {
    const GAP = 3;
    const LABEL_FROM = 30;
    const box = new Path2D();
    box.rect(
      x,
      this.topOf(event.track) + GAP,
      width > 4 ? width - 1 : width,
      Timeline.ROW_HEIGHT - 2 * GAP,
    );
    pen.fillStyle = event.colour;
    pen.fill(box);
    if (width < LABEL_FROM) return;
    pen.save();
    pen.clip(box);
    pen.fillStyle = "#0c1016";
    pen.fillText(event.name, x + 5, this.topOf(event.track) + Timeline.ROW_HEIGHT / 2);
    pen.restore();
  }
}
