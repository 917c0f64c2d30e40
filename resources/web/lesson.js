// Turns the steps, and shows the recorded frame that is nearest to the reader's settings.

const LAYERS = {
  shading: "Shading", boundary: "Boundary", margins: "Margins",
  support: "Support vectors", errors: "Mistakes", aids: "Added drawings",
};
const outline = JSON.parse(byId("lesson").dataset.outline);
const packedSteps = [...document.querySelectorAll("script.step")];
const views = []; // one for each step that was asked for, as a promise
let [position, shown] = [0, null];

/** A step with all that the reader has done on it. */
class StepView {
  constructor(step, number) {
    Object.assign(this, { step, hidden: new Set(step.hidden), frameNumber: 0, cursor: null, canvases: [] });
    this.controls = step.controls.map((control, index) => {
      const made = CONTROLS[control.kind](control, (stop) => this.move(index, stop));
      made.element.classList.add("control", control.kind);
      made.element.title = control.tip;
      return made;
    });
    this.demo = step.controls.findIndex((control) => control.kind === "demo");
    this.trees = Object.fromEntries(["panels", "strips", "page"].map((name) => [name, element("div", { className: "column" })]));
    const tick = () => byId("steps").children[number].classList.add("solved");
    this.exercise = step.exercise && exerciseBox(step.exercise, `question${number}`, tick);
  }

  /** Not every combination is recorded, so the other controls may have to give way. */
  frameWith(control, stop) {
    const now = this.step.settings[this.frameNumber];
    return cheapest(this.step.settings, (setting) =>
      setting[control] === stop ? setting.reduce((sum, each, index) => sum + Math.abs(each - now[index]), 0) : Infinity);
  }

  move(control, stop) {
    this.controls.forEach((other, index) => index !== control && other.pause?.());
    this.frameNumber = this.frameWith(control, stop);
    this.show(control);
  }

  /** To the stop of the demo whose pointer is nearest. Where its path doubles back, to the closer in time. */
  dragTo([x, y]) {
    const now = this.step.settings[this.frameNumber][this.demo];
    const pointerIn = (node) => node?.pointer ?? node?.children?.map(pointerIn).find(Boolean);
    const cost = (_, stop) => {
      const { canvases, strips, page } = this.step.frame(this.frameWith(this.demo, stop));
      const place = pointerIn({ children: [...canvases, ...strips, page] });
      return place ? Math.hypot(place[0] - x, place[1] - y) + Math.abs(stop - now) / 2000 : Infinity;
    };
    this.controls[this.demo].pause();
    this.cursor = null;
    this.move(this.demo, cheapest(this.step.controls[this.demo].stops, cost));
  }

  point(cursor) {
    this.cursor = cursor;
    this.canvases.forEach((canvas) => canvas.read());
  }

  reset() {
    this.leave();
    [this.frameNumber, this.hidden] = [0, new Set(this.step.hidden)];
    this.enter();
  }

  leave() {
    this.controls.forEach((control) => control.pause?.());
    this.cursor = null;
  }

  enter() {
    const { step, trees } = this;
    byId("title").textContent = step.title;
    byId("text").innerHTML = step.text;
    byId("attempt").lastChild.innerHTML = step.attempt;
    byId("attempt").hidden = !step.attempt;
    byId("lesson").classList.toggle("wordless", !(step.title || step.text || step.attempt || step.exercise));
    byId("exercise").replaceChildren(this.exercise || "");
    byId("demo").replaceChildren(this.controls[this.demo]?.element ?? "");
    byId("panels").replaceChildren(trees.panels);
    byId("strips").replaceChildren(trees.strips);
    byId("page").lastChild.replaceChildren(trees.page);
    byId("canvases").replaceChildren();
    this.offered = this.key = null;
    this.show();
  }

  /** The control that is `inUse` stays where the reader has put it. */
  show(inUse = -1) {
    const [frame, setting] = [this.step.frame(this.frameNumber), this.step.settings[this.frameNumber]];
    this.controls.forEach((control, index) => {
      const [{ stops }, value] = [this.step.controls[index], frame.values[index]];
      const nearest = stops.includes(value) ? stops.indexOf(value) : cheapest(stops, (stop) => Math.abs(stop - value));
      control.show(index === inUse || index === this.demo || nearest < 0 ? setting[index] : nearest, value);
    });
    byId("stage").classList.toggle("with-page", Boolean(frame.page));
    byId("stage").classList.toggle("with-strips", frame.strips.some(Boolean));
    byId("stage").dataset.canvases = frame.canvases.length;
    byId("page").hidden = !frame.page;
    byId("page-title").textContent = frame.pageTitle;
    byId("reset").disabled = !this.frameNumber && String([...this.hidden].sort()) === String(this.step.hidden);
    byId("notices").replaceChildren(...frame.notices.map(([level, text]) => element("p", { className: `card ${level}-card` }, text)));
    showTree(this.trees.panels, frame.desk, this);
    showTree(this.trees.strips, frame.strips, this);
    showTree(this.trees.page, [frame.page], this);
    this.showCanvases(frame);
    this.showKey(frame);
    this.offerLayers(frame);
    byId("lesson").dataset.frame = `${position} ${this.frameNumber}`;
  }

  showCanvases(frame) {
    while (this.canvases.length < frame.canvases.length) this.canvases.push(new Canvas(this));
    const used = this.canvases.slice(0, frame.canvases.length);
    if (byId("canvases").children.length !== used.length) byId("canvases").replaceChildren(...used.map((canvas) => canvas.element));
    used.forEach((canvas, index) => canvas.show(frame.canvases[index]));
  }

  showKey({ key, caption }) {
    const entries = key.filter(({ layer }) => !this.hidden.has(layer));
    const wanted = JSON.stringify([entries, caption]);
    if (wanted === this.key) return;
    this.key = wanted;
    byId("key").replaceChildren(
      ...entries.map(({ sample, text }) => element("span", {}, sample ? sampleOf(sample) : "", text)),
      element("p", {}, caption));
  }

  offerLayers(frame) {
    const shapes = frame.canvases.flatMap((canvas) => canvas.shapes);
    const before = this.offered ?? [];
    this.offered = Object.keys(LAYERS).filter((layer) => before.includes(layer) || shapes.some((shape) => shape.layer === layer));
    if (before.length && before.length === this.offered.length) return;
    const isOfSVMs = shapes.every((shape) => shape.layer !== "support" || shape.kind === "markers");
    byId("layers").hidden = !this.offered.length;
    byId("layers").lastChild.replaceChildren(...this.offered.map((layer) => {
      const onchange = () => (this.hidden.delete(layer) || this.hidden.add(layer), this.show());
      const name = layer === "support" && !isOfSVMs ? "What the model is made of" : LAYERS[layer];
      return element("label", {}, element("input", { type: "checkbox", checked: !this.hidden.has(layer), onchange }), name);
    }));
  }
}

function viewOf(number) {
  return (views[number] ??= unpackStep(packedSteps[number].textContent).then((step) => new StepView(step, number)));
}

async function goTo(number) {
  position = clamp(number, 0, packedSteps.length - 1);
  const [wanted, view] = [position, await viewOf(position)];
  if (wanted !== position) return;
  const isLast = position === packedSteps.length - 1;
  [...byId("steps").children].forEach((item, index) => (item.firstChild.ariaCurrent = index === position ? "step" : null));
  byId("steps").scrollLeft = byId("steps").children[position].offsetLeft - byId("steps").clientWidth / 2;
  byId("place").textContent = packedSteps.length > 1 ? `Step ${position + 1} of ${packedSteps.length}` : "";
  byId("back").ariaDisabled = position === 0;
  byId("next").ariaDisabled = isLast && !outline.next;
  byId("next").textContent = isLast && outline.next ? "Next lesson" : "Next";
  byId("next").title = (isLast && outline.nextTitle) || "";
  // A frame's address belongs to the site around it.
  if (shown && window === window.top) location.replace(`#${position + 1}`);
  if (shown && shown !== view) scrollTo(0, 0);
  shown?.leave();
  (shown = view).enter();
  if (!isLast) setTimeout(viewOf, 200, position + 1);
}

function redraw() {
  shown?.enter();
}

function followAddress() {
  const number = (parseInt(location.hash.slice(1), 10) || 1) - 1;
  if (!shown || number !== position) goTo(number);
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.onchange = redraw;
byId("theme").onclick = () => {
  const chosen = document.documentElement.dataset;
  chosen.theme = (chosen.theme ? chosen.theme === "dark" : systemIsDark.matches) ? "light" : "dark";
  redraw();
};
if (outline.index) Object.assign(byId("index"), { href: outline.index, hidden: false });
byId("steps").append(...outline.titles.map((title, number) => element("li", {},
  element("button", { type: "button", title, ariaLabel: `Step ${number + 1}: ${title}`, onclick: () => goTo(number) }, number + 1))));
byId("steps").parentNode.hidden = packedSteps.length === 1;
byId("back").onclick = () => goTo(position - 1);
byId("next").onclick = () => (position === packedSteps.length - 1 && outline.next ? location.assign(outline.next) : goTo(position + 1));
byId("reset").onclick = () => shown.reset();
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isFree = !event.target.closest("input, select, canvas, .table") && !(event.altKey || event.ctrlKey || event.metaKey);
  if (by && isFree) goTo(position + by);
};
window.onhashchange = followAddress;
followAddress();
