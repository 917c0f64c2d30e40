// Shows the trees of gui/shell/publish/widgets.py, and the controls within them.

const ICONS = {
  play: "M-4 -7L7 0L-4 7Z",
  pause: "M-5 -6H-1V6H-5ZM1 -6H5V6H1Z",
  back: "M-6 -5H-4V5H-6ZM5 -5L-3 0L5 5Z",
  forth: "M6 -5H4V5H6ZM-5 -5L3 0L-5 5Z",
};
const FRAME_MS = { moving: 85, player: 160, pause: 1100 };
const WIDE_KINDS = ["plot", "picture", "table", "formula"];

const isWide = (node) => node && (WIDE_KINDS.includes(node.kind) || node.children?.some(isWide));
const wantsRoom = (node) => node && (node.text?.length > 40 || node.html || node.kind === "control" || node.children?.some(wantsRoom));

/** Updates `parent` place by place, so that a control is never moved while it is in use. */
function showNodes(parent, nodes, view) {
  const slots = (parent.slots ??= []);
  slots.splice(nodes.length).forEach((slot) => slot.element.remove());
  nodes.forEach((node, place) => {
    const key = node ? `${node.kind}${node.number ?? ""}` : "";
    if (slots[place]?.key !== key) {
      const made = node ? PARTS[node.kind](view, node) : { element: element("i", { hidden: true }), show() {} };
      if (slots[place]?.element.parentNode === parent) slots[place].element.replaceWith(made.element);
      else parent.append(made.element);
      slots[place] = Object.assign(made, { key });
    }
  });
  return () => nodes.forEach((node, place) => node && slots[place].show(node));
}

function showTree(parent, nodes, view) {
  parent.hidden = !nodes.some(Boolean);
  showNodes(parent, nodes, view)();
}

function boxPart(view, { kind }) {
  const box = element("div", { className: kind });
  const show = ({ children, widths, cells }) => {
    const fill = showNodes(box, children, view);
    box.classList.toggle("wide", children.some(isWide));
    children.forEach((child, place) => {
      const part = box.slots[place].element;
      if (cells) part.style.gridArea = `${cells[place][0] + 1} / ${cells[place][1] + 1} / span ${cells[place][2]} / span ${cells[place][3]}`;
      const width = widths?.[place] || 300;
      // Beside a slider, words that change must not change its length.
      const isBesideControl = width > 150 && children.some((other) => other?.kind === "control");
      const isLarge = isWide(child) || (child?.children && wantsRoom(child)) || isBesideControl;
      if (kind === "row" && child) part.style.flex = isLarge ? `${width} 1 ${Math.min(0.72 * width, 420)}px` : "";
    });
    fill();
  };
  return { element: box, show };
}

/** For a part that is made anew whenever `content` is another. */
function rebuilt(className, content, build) {
  const holder = element("div", { className });
  let shown;
  const show = (node) => content(node) !== shown && ((shown = content(node)), holder.replaceChildren(...build(node)));
  return { element: holder, show };
}

const PARTS = {
  row: boxPart,
  grid: boxPart,
  column: boxPart,
  plot: (view) => new Plot(view),
  control: (view, { number }) => ({ element: view.controls[number].element, show() {} }),

  text() {
    const text = element("div");
    const show = (node) => {
      text.className = ["text", node.tone, ...["bold", "large", "right"].filter((look) => node[look])].join(" ");
      if (node.html) text.innerHTML = node.html;
      else text.textContent = node.text;
    };
    return { element: text, show };
  },

  picture(view) {
    const image = element("img", { decoding: "sync", draggable: false });
    const hand = handFor(view, ({ clientX, clientY }) => {
      const box = image.getBoundingClientRect();
      return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    });
    const sheet = element("div", { className: "sheet" }, image, hand);
    const show = ({ webp, name, size: [width, height], pointer, keepsColours }) => {
      Object.assign(image, { src: `data:image/webp;base64,${webp}`, alt: name, width, height });
      [sheet.style.maxWidth, sheet.style.minWidth] = [`${width}px`, `${0.55 * width}px`];
      image.classList.toggle("darkens", !keepsColours);
      hand.hidden = !pointer;
      if (pointer) [hand.style.left, hand.style.top] = pointer.map((share) => `${100 * share}%`);
    };
    return { element: element("div", { className: "picture" }, sheet), show };
  },

  formula: () => rebuilt("formula", (node) => node, ({ labels, lines }) =>
    lines.flatMap((groups, row) => [
      element("span", { className: "muted" }, labels[row]),
      element("div", {}, ...groups.map((pieces) => element("span", { innerHTML: pieces.join("") }))),
    ])),

  table() {
    const part = rebuilt("table", (node) => node.cells, ({ cells }) => [tableOf(cells)]);
    part.element.tabIndex = 0;
    return part;
  },
};

function tableOf({ name, across, down, rows, chosen, count }) {
  const table = element("table", { ariaLabel: name });
  const side = (isLeft) => (isLeft ? "left" : "");
  if (across.length) {
    const headings = across.map((text, column) => element("th", { className: side(rows[0]?.[column][2]) }, text));
    table.createTHead().insertRow().append(...(down.length ? [element("th")] : []), ...headings);
  }
  table.createTBody().append(...rows.map((cells, row) => element(
    "tr", { className: chosen.includes(row) ? "chosen" : "" },
    ...(down.length ? [element("th", { className: "left" }, down[row])] : []),
    ...cells.map(([text, ink, isLeft]) => element("td", { className: side(isLeft), style: ink && `color: var(--${ink})` }, text)),
  )));
  if (count > rows.length) table.createCaption().append(`${rows.length} of ${count} rows`);
  return table;
}

function iconButton(icon, name, onclick) {
  const button = element("button", { type: "button", className: "icon", ariaLabel: name, title: name, onclick });
  button.draw = (now) => (button.innerHTML = `<svg viewBox="-10 -10 20 20" aria-hidden="true"><path d="${ICONS[now]}"/></svg>`);
  button.draw(icon);
  return button;
}

/** Each makes an `element`, and `show`s a stop with the value that was recorded there. */
const CONTROLS = {
  choice({ name, stops }, go) {
    const options = stops.map((stop) => element("option", {}, stop));
    const select = element("select", { onchange: () => go(select.selectedIndex) }, ...options);
    return { element: element("label", {}, element("span", {}, name), select), show: (stop) => (select.selectedIndex = stop) };
  },

  check({ name }, go) {
    const box = element("input", { type: "checkbox", onchange: () => go(Number(box.checked)) });
    return { element: element("label", {}, box, name), show: (stop) => (box.checked = Boolean(stop)) };
  },

  slider({ name, stops }, go) {
    const input = element("input", { type: "range", max: stops.length - 1, ariaLabel: name });
    input.oninput = () => go(input.valueAsNumber);
    const show = (stop) => {
      input.value = stop;
      input.style.setProperty("--filled", `${(100 * stop) / (stops.length - 1)}%`);
    };
    return { element: element("div", {}, input), input, show };
  },

  number(control, go) {
    const [slider, value] = [CONTROLS.slider(control, go), element("b")];
    const words = control.ends.map((end) => element("span", {}, end));
    slider.element.prepend(element("div", { ariaHidden: "true" }, ...(words.length ? words : [element("span", {}, control.name), value])));
    const show = (stop, text) => {
      slider.show(stop);
      value.textContent = slider.input.ariaValueText = withMinus(text);
    };
    return { element: slider.element, show };
  },

  player(control, go, waitAt = () => FRAME_MS.player) {
    const last = control.stops.length - 1;
    let [at, timer] = [0, null];
    const pause = () => {
      clearTimeout(timer);
      timer = null;
      button.draw("play");
      button.ariaLabel = "Play";
    };
    const playFrom = (stop) => {
      go(stop);
      if (stop < last) timer = setTimeout(playFrom, waitAt(stop), stop + 1);
      else pause();
    };
    const button = iconButton("play", "Play", () => {
      if (timer) return pause();
      button.draw("pause");
      button.ariaLabel = "Pause";
      playFrom(at === last ? 0 : at + 1);
    });
    const byHand = (stop) => (pause(), go(clamp(stop, 0, last)));
    const slider = CONTROLS.slider(control, byHand);
    button.classList.add("primary");
    const [back, forth] = [iconButton("back", "Step back", () => byHand(at - 1)), iconButton("forth", "Step on", () => byHand(at + 1))];
    slider.element.prepend(...(control.kind === "demo" ? [button] : [back, button, forth]));
    return { ...slider, pause, show: (stop) => slider.show((at = stop)) };
  },

  demo(control, go) {
    const captions = control.stops.map((stop) => stop.replace(/^\d+ /, ""));
    const isMoving = (stop) => ["Dragging", "Pointing"].includes(captions[stop]);
    const player = CONTROLS.player(control, go, (stop) => (isMoving(stop) && isMoving(stop + 1) ? FRAME_MS.moving : FRAME_MS.pause));
    player.element.className = "player";
    const note = element("small", {}, captions.includes("Dragging") ? "Play it, or drag the dashed ring along. " : "",
      "These are real fits. The application, SVM Studio, does more: there you move anything yourself.");
    const show = (stop) => {
      player.show(stop);
      player.input.ariaValueText = `${captions[stop]}, ${stop} of ${captions.length - 1}`;
    };
    return { element: element("div", {}, element("b", {}, control.name), player.element, note), show, pause: player.pause };
  },
};
