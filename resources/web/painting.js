// Paints the shapes of gui/shell/publish/plots.py as the application's canvas does.

const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';
// Each class's shape: its corners, its turn, and the corners' distances.
const CLASS_SHAPES = [
  [32, 0, [1]], [3, 0, [1.48]], [4, 0.5, [1.24]], [4, 0, [1.28]],
  [3, 0.5, [1.48]], [10, 0, [1.4, 0.7]], [5, 0, [1.14]],
];
const SHADES = 64;
const [FAINTEST, STRONGEST] = [0.06, 0.32];

class Painter {
  /** `area` is in pixels. `scale` sizes the points and lines to suit it. */
  constructor(canvas, width, height) {
    const ratio = window.devicePixelRatio || 1;
    [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
    this.pen = canvas.getContext("2d");
    this.pen.scale(canvas.width / width, canvas.height / height);
    this.pen.font = `12px ${FONT}`;
    this.style = getComputedStyle(document.documentElement);
    this.colours = {};
    this.area = { left: 0, top: 0, width, height };
    this.scale = 1;
    this.plates = [];
  }

  colour(ink) {
    return (this.colours[ink] ??= this.style.getPropertyValue(`--${ink}`).trim());
  }

  pixels(path) {
    const { left, top, width, height } = this.area;
    return unpackPath(path).map(([x, y]) => [left + x * width, top + y * height]);
  }

  paint(shape) {
    const pen = this.pen;
    pen.save();
    pen.globalAlpha = (shape.fade ?? 1) * (shape.opacity ?? 1);
    if (shape.ink) pen.strokeStyle = pen.fillStyle = this.colour(shape.ink);
    pen.lineWidth = (shape.width ?? 1) * this.scale;
    pen.lineJoin = "round";
    pen.setLineDash((shape.dashes ?? []).map((length) => length * pen.lineWidth));
    this[shape.kind](shape);
    pen.restore();
  }

  trace(outlines, closed = false) {
    this.pen.beginPath();
    for (const places of outlines) {
      places.forEach(([x, y], index) => (index ? this.pen.lineTo(x, y) : this.pen.moveTo(x, y)));
      if (closed) this.pen.closePath();
    }
  }

  lines(shape) {
    this.trace(shape.paths.map((path) => this.pixels(path)));
    this.pen.stroke();
  }

  segments(shape) {
    const ends = this.pixels(shape.ends);
    const pairs = ends.flatMap((end, index) => (index % 2 ? [[ends[index - 1], end]] : []));
    this.trace(pairs);
    this.pen.stroke();
    for (const [tail, tip] of pairs) {
      if (shape.arrows !== "none") this.arrowHead(tail, tip);
      if (shape.arrows === "both") this.arrowHead(tip, tail);
    }
  }

  arrowHead([tailX, tailY], [x, y]) {
    const length = Math.hypot(tailX - x, tailY - y);
    const share = Math.min((11 * this.scale) / length, 1 / 3);
    const [dx, dy] = [(tailX - x) * share, (tailY - y) * share];
    const corner = (back, side) => [x + back * dx - side * dy, y + back * dy + side * dx];
    this.trace([[corner(0.25, 0), corner(1, 0.3), corner(1, -0.3)]], true);
    this.pen.fill();
    this.pen.stroke();
  }

  region(shape) {
    this.trace(shape.paths.map((path) => this.pixels(path)), true);
    if (!shape.hatched) return this.pen.fill("evenodd");
    this.pen.clip("evenodd");
    const { left, top, width, height } = this.area;
    const strokes = [];
    for (let x = left; x < left + width + height; x += 9 * this.scale) {
      strokes.push([[x, top], [x - height, top + height]]);
    }
    this.trace(strokes);
    this.pen.stroke();
  }

  dots(shape) {
    this.pen.lineWidth = 2 * this.scale;
    this.pixels(shape.places).forEach(([x, y], index) => {
      const radius = shape.radii[index];
      if (shape.label !== null) return this.marker({ ...shape, kind: "point", radius }, x, y);
      this.circle(x, y, radius * this.scale);
      if (shape.filled) this.pen.fill();
      this.pen.stroke();
    });
  }

  circle(x, y, radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, Math.abs(radius), 0, 2 * Math.PI);
  }

  markers(shape) {
    this.pixels(shape.places).forEach(([x, y], index) => {
      this.pen.globalAlpha = shape.opacities[index];
      this.marker(shape.markers[shape.choice[index]], x, y);
    });
  }

  marker({ kind, radius: size, label, ink }, x, y) {
    const [pen, radius] = [this.pen, size * this.scale];
    const ring = 1.65 * radius + 0.7;
    pen.save();
    pen.strokeStyle = this.colour("ink");
    if (kind === "wrong") {
      const arm = (size >= 4 ? 1.3 : 0.8) * radius;
      [pen.lineWidth, pen.lineCap] = [0.25 * radius, "round"];
      this.trace([[[x - arm, y - arm], [x + arm, y + arm]], [[x - arm, y + arm], [x + arm, y - arm]]]);
    } else if (kind === "selected") {
      [pen.lineWidth, pen.strokeStyle] = [2, this.colour("error")];
      pen.fillStyle = `${this.colour("error")}2d`;
      this.circle(x, y, ring + 2.5);
      pen.fill();
    } else if (kind === "free" || kind === "bound") {
      const isFree = kind === "free";
      pen.globalAlpha *= isFree ? Math.min(1, 0.075 * size ** 2) : Math.min(0.6, 0.035 * size ** 2);
      pen.lineWidth = isFree ? Math.max(1.2, 0.36 * radius) : 0.9;
      this.circle(x, y, ring);
    } else {
      const [count, turn, reaches] = CLASS_SHAPES[Math.max(label, 0) % CLASS_SHAPES.length];
      const corners = Array.from({ length: count }, (_, corner) => {
        const angle = (2 * Math.PI * (corner + turn)) / count;
        const reach = radius * reaches[corner % reaches.length];
        return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
      });
      const [colour, paper, isHollow] = [this.colour(ink), this.colour("canvas"), kind === "hollow"];
      [pen.fillStyle, pen.strokeStyle] = isHollow ? [paper, colour] : [colour, paper];
      pen.lineWidth = isHollow ? Math.max(1, 0.32 * radius) : 0.15 * radius;
      if (kind === "ignored") pen.globalAlpha *= 0.3;
      this.trace([corners], true);
      pen.fill();
    }
    pen.stroke();
    pen.restore();
  }

  /** Kept within the plot, and off the labels before it. */
  label(shape) {
    const [pen, area, [place]] = [this.pen, this.area, this.pixels(shape.places)];
    const [right, bottom] = [area.left + area.width, area.top + area.height];
    if (!place || place[0] < area.left || place[0] > right || place[1] < area.top || place[1] > bottom) return;
    const [size, lines] = [clamp(13 * this.scale, 11, 14), shape.text.split("\n")];
    pen.font = `${size}px ${FONT}`;
    const width = Math.min(Math.max(...lines.map((line) => pen.measureText(line).width)) + 8, area.width);
    const height = lines.length * (size + 3) + 2;
    const left = clamp(place[0] + shape.offset[0] * size / 13 - width / 2, area.left, right - width);
    const wanted = clamp(place[1] + shape.offset[1] * size / 13 - height / 2, area.top, bottom - height);
    const isClear = (top) => top >= area.top && top + height <= bottom && this.plates.every(
      (other) => left >= other.right || left + width <= other.left || top >= other.bottom || top + height <= other.top);
    const top = [0, -1, 1, -2, 2, -3, 3].map((step) => wanted + (step * height) / 2).find(isClear) ?? wanted;
    this.plates.push({ left, top, right: left + width, bottom: top + height });
    pen.fillStyle = `${this.colour("canvas")}dc`;
    pen.beginPath();
    pen.roundRect(left, top, width, height, 3);
    pen.fill();
    [pen.fillStyle, pen.textAlign, pen.textBaseline] = [this.colour(shape.ink), "center", "middle"];
    lines.forEach((line, row) => pen.fillText(line, left + width / 2, top + 2 + (row + 0.5) * (size + 3), width));
  }

  shading(shape) {
    this.tint(shape, (shade) => shade && FAINTEST + ((shade - 1) * (STRONGEST - FAINTEST)) / (SHADES - 2));
  }

  wash(shape) {
    this.tint(shape, (percent) => percent / 100);
  }

  /** The grid of strengths may be coarser than that of the inks. */
  tint(shape, opacityOf) {
    const [[rows, columns], [coarseRows, coarseColumns]] = [shape.choice.shape, shape.strength.shape];
    const [choice, strength] = [unpackGrid(shape.choice), unpackGrid(shape.strength)];
    const inks = shape.inks.map((ink) => parseInt(this.colour(ink).slice(1), 16));
    const image = new ImageData(columns, rows);
    for (let row = 0; row < rows; row++) {
      const v = (row * (coarseRows - 1)) / (rows - 1);
      const below = Math.min(Math.floor(v), coarseRows - 2);
      for (let column = 0; column < columns; column++) {
        const u = (column * (coarseColumns - 1)) / (columns - 1);
        const before = Math.min(Math.floor(u), coarseColumns - 2);
        const [at, across, up] = [below * coarseColumns + before, u - before, v - below];
        const low = strength[at] * (1 - across) + strength[at + 1] * across;
        const high = strength[at + coarseColumns] * (1 - across) + strength[at + coarseColumns + 1] * across;
        const [ink, pixel] = [inks[choice[row * columns + column]], 4 * ((rows - 1 - row) * columns + column)];
        image.data[pixel] = ink >> 16;
        image.data[pixel + 1] = (ink >> 8) & 255;
        image.data[pixel + 2] = ink & 255;
        image.data[pixel + 3] = 255 * opacityOf(low * (1 - up) + high * up);
      }
    }
    const sheet = element("canvas", { width: columns, height: rows });
    sheet.getContext("2d").putImageData(image, 0, 0);
    const [[left, bottom], [right, top]] = this.pixels(shape.corners);
    this.pen.drawImage(sheet, 0.5, 0.5, columns - 1, rows - 1, left, top, right - left, bottom - top);
  }
}

/** A small picture of a shape, for the key. */
function sampleOf(sample) {
  const [width, height] = [sample.kind === "ramp" ? 56 : 24, 20];
  const canvas = element("canvas", { ariaHidden: "true" });
  [canvas.style.width, canvas.style.height] = [`${width}px`, `${height}px`];
  const [painter, half] = [new Painter(canvas, width, height), UNITS / 2];
  const strip = (left, share) => [[left * UNITS, 0.2 * UNITS, share * UNITS, 0, 0, 0.6 * UNITS, -share * UNITS, 0]];
  if (sample.kind === "ramp") {
    const share = 1 / sample.steps.length;
    sample.steps.forEach(([ink, opacity], index) =>
      painter.paint({ kind: "region", ink, opacity, paths: strip(index * share, share) }));
  } else {
    const paths = sample.kind === "region" ? strip(0.1, 0.8) : [[0, half, UNITS, 0]];
    painter.paint({ ...sample, paths, places: [half, half], radii: [6], choice: [0], opacities: [1] });
  }
  return canvas;
}
