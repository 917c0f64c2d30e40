"""The controls that a page offers: their stops, and how to set and read the real widgets."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QSlider,
    QWidget,
)

from svmstudio.gui.shell.publish.packing import Json
from svmstudio.gui.widgets.sliders import NumberSlider

_PLAIN_STOPS, _PLAYER_STOPS, _MOST_OPTIONS, _FEWEST_STOPS = 21, 41, 12, 6


@dataclass(eq=False)
class Control:
    """`stops` has a text for each. `kept` are those that stay when there must be fewer.

    `go` takes a stop's text, and `read` gives the text of what the widget shows.
    """

    kind: str
    name: str
    tip: str
    stops: list[str]
    go: Callable[[str], None]
    read: Callable[[], str]
    widget: QWidget | None = None
    kept: set[str] = field(default_factory=set)
    ends: list[str] = field(default_factory=list)  # words that a slider shows in place of a value
    is_central: bool = True  # to the step, and so worth recording together with the others

    def __post_init__(self) -> None:
        self.first = self.read()

    @property
    def description(self) -> Json:
        return {key: getattr(self, key) for key in ("kind", "name", "tip", "stops", "ends")}

    def thinned(self, most: int) -> list[str]:
        if self.kind not in ("number", "slider") or len(self.stops) <= most:
            return self.stops
        even = {self.stops[round(n)] for n in np.linspace(0, len(self.stops) - 1, most)}
        return [stop for stop in self.stops if stop in {*even, *self.kept, self.first}]


Stops = dict[Control, list[str]]


def find_controls(root: QWidget, words: str, *, plays: bool = False) -> Iterator[Control]:
    """Sliders also stop at the numbers in `words`. With `plays`, a plain one is a player's."""
    usable = (w for w in root.findChildren(QWidget) if w.isVisible() and w.isEnabled())
    for widget in usable:
        name, tip = widget.accessibleName(), widget.accessibleDescription()
        if isinstance(widget, NumberSlider):
            yield _number_slider(widget, words)
        elif isinstance(widget.parent(), NumberSlider):
            continue
        elif isinstance(widget, QSlider) and widget.maximum() > widget.minimum():
            yield _plain_slider(widget, plays)
        elif isinstance(widget, QComboBox) and widget.count() > 1:
            yield _choice(widget)
        elif isinstance(widget, QCheckBox | QPushButton) and widget.isCheckable():
            yield _check(widget, widget.text().replace("&", "") or name, tip)


def plan(controls: Sequence[Control], most: int) -> list[dict[Control, str]]:
    """The settings to record: each control by itself, and as many together as `most` allows.

    It thins the sliders' stops to that end.
    """

    def thinned(group: Sequence[Control], total: Callable[[Iterator[int]], int]) -> Stops | None:
        for count in range(_PLAIN_STOPS + 4, _FEWEST_STOPS - 1, -1):
            stops = {each: each.thinned(count) for each in group}
            if total(map(len, stops.values())) <= most:
                return stops
        return None

    stops = thinned(controls, sum) or {each: each.thinned(_FEWEST_STOPS) for each in controls}
    crossed: list[Control] = []
    for control in (each for each in controls if each.is_central):
        if control.kind == "demo" and any(each.kind not in ("choice", "check") for each in crossed):
            continue  # It would cost the sliders most of their stops.
        if together := thinned([*crossed, control], math.prod):
            crossed.append(control)
            stops |= {each: min(kept, stops[each], key=len) for each, kept in together.items()}
    for control, kept in stops.items():
        control.stops = kept
    first = {control: control.first for control in controls}
    groups = [crossed, *([control] for control in controls if control not in crossed)]
    return [
        first | dict(zip(group, chosen, strict=True))
        for group in groups
        for chosen in product(*(control.stops for control in group))
    ]


def plan_draft(controls: Sequence[Control]) -> list[dict[Control, str]]:
    """Each control by itself, at its last stop alone. A demo keeps all its stops."""
    for control in controls:
        if control.kind != "demo":
            control.stops = [*dict.fromkeys([control.first, control.stops[-1]])]
    first = {control: control.first for control in controls}
    return [first | {control: stop} for control in controls for stop in control.stops]


def _number_slider(widget: NumberSlider, words: str) -> Control:
    def go(text: str) -> None:
        if text in named:
            widget.slider.setValue(named[text])
        else:
            widget.field.setText(text)
            widget.field.setModified(True)
            widget.field.editingFinished.emit()

    def read() -> str:
        value = widget.stops[widget.slider.value()]
        return widget.field.text() if isinstance(value, int | float) else _word(value)

    span, numbers = widget.span, [v for v in widget.stops if isinstance(v, int | float)]
    if span.logarithmic or span.high - span.low > 2 * _PLAIN_STOPS:
        round_ones = (float(f"{digit}e{power}") for power in range(-12, 12) for digit in (1, 2, 5))
        values = {*round_ones, *(range(1, 11) if span.whole else ()), span.low, span.high}
    else:
        values = {*numbers[:: max(1, round(span.steps / (_PLAIN_STOPS - 1)))], span.high}
    said = {float(number) for number in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", words)}
    values = {v for v in values | said if span.low <= v <= span.high and not (span.whole and v % 1)}
    if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", read()):
        values.add(float(read()))
    named = {_word(v): n for n, v in enumerate(widget.stops) if not isinstance(v, int | float)}
    before = [text for text, place in named.items() if place < widget.stops.index(numbers[0])]
    texts = [*before, *(f"{value:.6g}" for value in sorted(values)), *named, read()]
    name, tip = widget.slider.accessibleName(), widget.slider.accessibleDescription()
    labels = (each.text() for each in widget.findChildren(QLabel))
    ends = [] if widget.field.isVisible() else [*filter(None, labels)]
    kept = {*named, *(f"{value:.6g}" for value in said)}
    return Control("number", name, tip, [*dict.fromkeys(texts)], go, read, widget, kept, ends)


def _word(value: object) -> str:
    return str(value).lower()


def _plain_slider(widget: QSlider, plays: bool) -> Control:
    even = np.linspace(widget.minimum(), widget.maximum(), _PLAYER_STOPS if plays else _PLAIN_STOPS)
    return Control(
        "player" if plays else "slider",
        widget.accessibleName(),
        widget.accessibleDescription(),
        [*map(str, sorted({*even.round().astype(int).tolist(), widget.value()}))],
        lambda text: widget.setValue(int(text)),
        lambda: str(widget.value()),
        widget,
    )


def _choice(widget: QComboBox) -> Control:
    def go(text: str) -> None:
        if (index := widget.findText(text)) >= 0:
            widget.setCurrentIndex(index)
            widget.activated.emit(index)

    options = [*map(widget.itemText, range(min(widget.count(), _MOST_OPTIONS)))]
    stops = [*dict.fromkeys([*options, widget.currentText()])]
    name, tip = widget.accessibleName(), widget.accessibleDescription()
    return Control("choice", name, tip, stops, go, widget.currentText, widget)


def _check(widget: QAbstractButton, name: str, tip: str) -> Control:
    def read() -> str:
        return "on" if widget.isChecked() else "off"

    def go(text: str) -> None:
        if text != read():
            widget.click()

    return Control("check", name, tip, ["off", "on"], go, read, widget)
