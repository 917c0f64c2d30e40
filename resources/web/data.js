// Reads what gui/shell/publish/packing.py wrote, and makes elements.

const UNITS = 4096; // from one side of a plot to the other

/** A step. Its parts are lines of JSON, each read when a frame first needs it. */
async function unpackStep(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const lines = (await new Response(stream).text()).split("\n");
  const parts = new Map();
  const resolve = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) return part(value.$);
    if (typeof value[0] !== "number") for (const key in value) value[key] = resolve(value[key]);
    return value;
  };
  const part = (number) => {
    if (!parts.has(number)) parts.set(number, resolve(JSON.parse(lines[number])));
    return parts.get(number);
  };
  const step = JSON.parse(lines.at(-1));
  return { ...step, frame: (number) => part(step.frames[number].$) };
}

/** A grid's whole numbers, row after row from the bottom. */
function unpackGrid(grid) {
  if (grid.values) return grid.values;
  const [rows, columns] = grid.shape;
  const values = new Int32Array(rows * columns);
  let place = 0;
  grid.gaps.forEach((gap, index) => (values[(place += gap)] = grid.changes[index]));
  for (let pass = 0; pass < grid.order; pass++) {
    for (let i = 0; i < values.length; i++) if (i % columns) values[i] += values[i - 1];
    for (let i = columns; i < values.length; i++) values[i] += values[i - columns];
  }
  return (grid.values = values);
}

/** A path's places, as shares of the plot from its top left. */
function unpackPath(steps) {
  const places = [];
  for (let i = 0, x = 0, y = 0; i < steps.length; i += 2) {
    places.push([(x += steps[i]) / UNITS, 1 - (y += steps[i + 1]) / UNITS]);
  }
  return places;
}

/** Strings among `children` become text, never markup. */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const withMinus = (text) => String(text).replace(/(^|e)-(?=\d)/g, "$1−");

/** The position of the item that costs least. */
function cheapest(items, cost) {
  let [best, least] = [-1, Infinity];
  items.forEach((item, index) => {
    const value = cost(item, index);
    if (value < least) [best, least] = [index, value];
  });
  return best;
}
