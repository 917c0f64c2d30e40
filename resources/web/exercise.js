// A step's question. A task is checked from a fresh fit, which only the application can make.

/** `onSolved` is called at the right answer. The element keeps what the reader has entered. */
function exerciseBox(exercise, name, onSolved) {
  const prose = (html, properties = {}) => element("div", { className: "prose", innerHTML: html, ...properties });
  const unfolding = (title, html) => (html ? [element("details", {}, element("summary", {}, title), prose(html))] : []);
  const box = element("div", { className: "card exercise" },
    element("h3", {}, exercise.kind === "task" ? "Task" : "Question"), prose(exercise.prompt, { id: name }));
  if (exercise.kind === "task") {
    box.append(element("small", {}, "The application, SVM Studio, lets you do this freely and checks it. This page does not."),
      ...unfolding("Hint", exercise.hint), ...unfolding("Explanation", exercise.explanation));
    return box;
  }
  const verdict = element("div", { role: "status" });
  const tell = (tone, words, html = "") => verdict.replaceChildren(element("b", { className: tone }, words), prose(html));
  const judge = (isRight) => {
    tell(...(isRight ? ["good", "Right.", exercise.explanation] : ["error", "Not yet."]));
    if (isRight) onSolved();
  };
  const check = element("button", { type: "button", className: "primary" }, "Check");
  const answer = element("div", { className: `answer ${exercise.kind}-answer`, role: "group" });
  answer.setAttribute("aria-labelledby", name);
  answer.oninput = () => verdict.replaceChildren();
  answer.onkeydown = (event) => {
    if (event.key === "Enter" && event.target !== check) check.click();
  };
  if (exercise.kind === "choice") {
    const radios = exercise.options.map(() => element("input", { type: "radio", name }));
    answer.append(...exercise.options.map((html, place) => element("label", {}, radios[place], prose(html))), check);
    check.onclick = () => {
      const chosen = radios.findIndex((radio) => radio.checked);
      if (chosen < 0) tell("muted", "Choose an answer first.");
      else judge(exercise.right[chosen]);
    };
  } else {
    const field = element("input", { type: "text", ariaLabel: "Your answer", placeholder: "A number", autocomplete: "off" });
    answer.append(field, check);
    check.onclick = () => {
      const given = Number(field.value.trim().replace(",", ".").replace("−", "-") || NaN);
      if (Number.isFinite(given)) judge(Math.abs(given - exercise.answer) <= exercise.tolerance * (1 + 1e-9));
      else tell("muted", "Type a number, such as 0.5.");
    };
  }
  box.append(answer, verdict, ...unfolding("Hint", exercise.hint));
  return box;
}
