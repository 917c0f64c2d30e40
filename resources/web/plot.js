// A plot with its axes, and on the main canvases the model's answer at the pointer.

const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINT_REACH = 9; // pixels
const LIKELIEST = 4;

/** Pairs of a value and its text, at least `room` pixels apart. */
function ticksOf({ range: [low, high], ticks }, length, room) {
  if (ticks) {
    const inside = ticks.filter(([value]) => value >= low && value <= high);
    const stride = Math.ceil((inside.length * room * 0.55) / length) || 1;
    return inside.filter((_, index) => index % stride === 0);
  }
  const least = ((high - low) * room) / length;
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((factor) => decade * factor >= least);
  const found = [];
  for (let n = Math.ceil(low / step); n * step <= high && found.length < 50; n++) {
    found.push([n * step, withMinus(Number((n * step).toPrecision(14)))]);
  }
  return found;
}

/** The ring that shows a recorded pointer. Dragging it moves through the recording. */
function handFor(view, sharesOf) {
  const hand = element("div", { className: "hand", hidden: true });
  hand.onpointerdown = (event) => hand.setPointerCapture(event.pointerId);
  hand.onpointermove = (event) => {
    if (hand.hasPointerCapture(event.pointerId)) view.dragTo(sharesOf(event));
  };
  return hand;
}

class Plot {
  /** `view` has the `hidden` layers, and `dragTo`. */
  constructor(view) {
    this.view = view;
    this.canvas = element("canvas", { role: "img" });
    this.hand = handFor(view, (event) => this.sharesOf(event));
    this.sheet = element("div", { className: "sheet" }, this.canvas, this.hand);
    this.heading = element("figcaption");
    this.element = element("figure", { className: "plot" }, this.heading, this.sheet);
    new ResizeObserver(() => this.sheet.clientWidth !== this.width && this.draw()).observe(this.sheet);
  }

  show(node) {
    this.node = node;
    const [name, ...more] = node.heading ?? [""];
    this.heading.replaceChildren(element("strong", {}, node.score ?? ""), element("b", {}, name), " ", element("span", {}, more.join(". ")));
    this.heading.hidden = !name;
    this.heading.className = node.chosen ? "chosen" : "";
    this.canvas.ariaLabel = node.heading?.join(". ") ?? node.name;
    this.draw();
  }

  draw() {
    const { node, canvas } = this;
    const width = (this.width = this.sheet.clientWidth);
    if (!width) return;
    const [across, up] = node.axes;
    const [recordedWidth, recordedHeight] = node.size;
    const guess = node.keepsShape ? ((width - 50) * recordedHeight) / recordedWidth : clamp(recordedHeight, 70, 205);
    const upTicks = up.hidden ? [] : ticksOf(up, guess, 38);
    const widest = Math.max(2, ...upTicks.map(([, text]) => text.length));
    const left = up.hidden ? 2 : Math.min(Math.ceil(widest / 2) * 13 + 9, width / 3) + (up.title ? 16 : 0);
    const area = { left, top: 6, width: width - left - 8, height: guess };
    if (node.keepsShape) area.height = (area.width * recordedHeight) / recordedWidth;
    const height = Math.round(area.top + area.height + (across.hidden ? 4 : across.title ? 36 : 20));
    canvas.style.height = `${height}px`;
    const painter = Object.assign(new Painter(canvas, width, height), { area });
    if (node.keepsShape) painter.scale = clamp(Math.sqrt(area.width / recordedWidth), 0.72, 1.15);
    this.area = area;
    this.drawAxes(painter, across.hidden ? [] : ticksOf(across, area.width, 62), upTicks);
    painter.pen.beginPath();
    painter.pen.rect(area.left, area.top, area.width, area.height);
    painter.pen.clip();
    for (const shape of node.shapes) if (!this.view.hidden.has(shape.layer)) painter.paint(shape);
    this.place(this.hand, node.pointer);
  }

  drawAxes(painter, acrossTicks, upTicks) {
    const { pen, area: { left, top, width, height } } = painter;
    const [across, up] = this.node.axes;
    const share = ({ range: [low, high] }, value) => (value - low) / (high - low);
    [pen.strokeStyle, pen.fillStyle, pen.textBaseline] = [painter.colour("rule"), painter.colour("muted"), "middle"];
    const cut = (text, room) => (text && text.length > 2 && pen.measureText(text).width > room ? cut(`${text.slice(0, -2)}…`, room) : text);
    pen.strokeRect(left, top, width, height);
    pen.textAlign = "right";
    for (const [value, text] of upTicks) {
      const y = top + height * (1 - share(up, value));
      pen.fillRect(left - 3, y - 0.5, 3, 1);
      pen.fillText(text, left - 6, y, left - 6 - (up.title ? 15 : 0));
    }
    pen.textAlign = "center";
    let free = 0;
    for (const [value, text] of acrossTicks) {
      const [x, half] = [left + width * share(across, value), pen.measureText(text).width / 2];
      pen.fillRect(x - 0.5, top + height, 1, 3);
      if (x - half < free || x + half > this.width) continue;
      pen.fillText(text, x, top + height + 12);
      free = x + half + 6;
    }
    if (!across.hidden) pen.fillText(cut(across.title, width), left + width / 2, top + height + 28);
    if (up.hidden) return;
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(cut(up.title, height + 12), -top - height / 2, 8);
    pen.restore();
  }

  /** Puts a mark at shares of the axes, or hides it. */
  place(mark, shares) {
    mark.hidden = !shares || shares.some((share) => share < 0 || share > 1);
    if (!shares) return;
    mark.style.left = `${this.area.left + shares[0] * this.area.width}px`;
    mark.style.top = `${this.area.top + shares[1] * this.area.height}px`;
  }

  sharesOf(event) {
    const [box, area] = [this.canvas.getBoundingClientRect(), this.area];
    return [(event.clientX - box.left - area.left) / area.width, (event.clientY - box.top - area.top) / area.height];
  }

  pixelsBetween([x, y], [otherX, otherY]) {
    return Math.hypot((x - otherX) * this.area.width, (y - otherY) * this.area.height);
  }
}

/** `view` also has the `cursor` that all canvases share, and `point` to move it. */
class Canvas extends Plot {
  constructor(view) {
    super(view);
    this.cross = element("div", { className: "cross", hidden: true });
    this.banner = element("p", { className: "banner" });
    this.readout = element("output", { className: "readout" });
    this.sheet.append(this.cross, this.banner);
    this.element.append(this.readout);
    Object.assign(this.canvas, { tabIndex: 0, role: "application" });
    this.canvas.ariaDescription = "The arrow keys move a pointer, at which the model's answer is read out.";
    const follow = (event) => {
      const shares = this.sharesOf(event);
      view.point(shares.every((share) => share >= 0 && share <= 1) ? shares : null);
    };
    this.canvas.onpointermove = this.canvas.onpointerdown = follow;
    this.canvas.onpointerleave = (event) => event.pointerType === "mouse" && view.point(null);
    this.canvas.onblur = () => view.point(null);
    this.canvas.onkeydown = (event) => this.moveByKey(event);
    this.hand.addEventListener("pointermove", (event) => event.buttons || follow(event));
  }

  moveByKey(event) {
    const way = ARROW_KEYS[event.key];
    if (!way || event.altKey) return;
    event.preventDefault();
    const [pixels, sides] = [event.shiftKey ? 3 : 12, [this.area.width, this.area.height]];
    const from = this.view.cursor ?? [0.5, 0.5];
    this.view.point(from.map((share, side) => clamp(share + (way[side] * pixels) / sides[side], 0, 1)));
  }

  draw() {
    super.draw();
    if (!this.area) return;
    this.banner.textContent = this.node.banner;
    this.canvas.dataset.axes = JSON.stringify({ ...this.area, ranges: this.node.axes.map((axis) => axis.range) });
    this.read();
  }

  read() {
    const [readings, cursor] = [this.node.readings, this.view.cursor];
    const found = readings && cursor && this.area && this.nearest(readings, cursor);
    this.place(this.cross, found ? found.shares : null);
    const phrases = found ? [found.subject, ...phrasesOf(readings, found)] : [];
    this.readout.replaceChildren(...phrases.filter(Boolean).flatMap((text) => [element("span", {}, text), " "]));
    this.readout.dataset.hint = readings && !this.node.heading ? "Point at the picture to ask the model." : "";
  }

  /** The row under the cursor, or else the nearest node of the grid. */
  nearest(readings, cursor) {
    const rows = (readings.rows.places ??= unpackPath(readings.rows));
    const row = cheapest(rows, (shares) => this.pixelsBetween(shares, cursor));
    if (row >= 0 && this.pixelsBetween(rows[row], cursor) <= POINT_REACH) {
      return { shares: rows[row], subject: "This point:", answers: readings.atRows, index: row };
    }
    const [across, up] = this.node.axes.map(({ range: [low, high], title }, way) => {
      const { values, texts } = readings.nodes[way];
      const shareOf = (value) => (way ? high - value : value - low) / (high - low);
      const index = cheapest(values, (value) => Math.abs(shareOf(value) - cursor[way]));
      return { index, share: shareOf(values[index]), text: title && `${title} = ${withMinus(texts[index])}` };
    });
    const place = readings.named ? [across.text, up.text].filter(Boolean).join(", ") : "On this plane";
    const index = up.index * readings.nodes[0].values.length + across.index;
    return { shares: [across.share, up.share], subject: `${place}:`, answers: readings.onGrid, index };
  }
}

function phrasesOf(readings, { answers, index }) {
  const at = (grid) => unpackGrid(grid)[index];
  const phrases = [];
  const f = answers.f && answers.scale * Math.sinh(at(answers.f) / answers.levels);
  if (answers.f) phrases.push(`f = ${signed(f, answers.scale)}${readings.meaning && ` (${readings.meaning})`}`);
  phrases.push(`class ${readings.classes[at(answers.predicted)]}`);
  if (answers.f && readings.distance !== null) {
    phrases.push(`distance ${signed(f * readings.distance, answers.scale * readings.distance)}${readings.space}`);
  }
  if (answers.chances) {
    const chances = answers.chances.map((grid, label) => [readings.classes[label], at(grid) / 100]);
    const likeliest = [...chances].sort((one, other) => other[1] - one[1]).slice(0, LIKELIEST);
    const shown = chances.filter((each) => likeliest.includes(each));
    phrases.push(shown.map(([name, chance]) => `P(${name}) = ${chance.toFixed(2)}`).join(", "));
  }
  return phrases;
}

/** To three digits, but none finer than is stored: a thousandth of `scale`. */
function signed(value, scale) {
  const finest = 10 ** Math.ceil(Math.log10(scale) - 3);
  const rounded = Number((Math.round(value / finest) * finest).toPrecision(3));
  return withMinus(rounded > 0 ? `+${rounded}` : rounded);
}
