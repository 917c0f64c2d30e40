"""Charts of the refits' errors: each model's on every sample, and one model's along a setting."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from svmstudio.aids.draw_again.refits import DRAWS, NO_MODEL, Errors, Refits
from svmstudio.aids.shared.aid_worker import ready
from svmstudio.aids.shared.diagram import Diagram, Words, decade_ticks, level, padded, upright
from svmstudio.aids.shared.wording import short
from svmstudio.analysis.unseen import Tester
from svmstudio.core import parallel
from svmstudio.core.arrays import Floats
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.notation import plain
from svmstudio.core.settings import Setting, Span, settings_of
from svmstudio.learners.learner import Recipe
from svmstudio.session.aids.sketch import Area, Dots, Ink, Label, Lines, Shape
from svmstudio.session.jobs.lanes import Job

_VALUES, _LONGEST_NAME = 9, 28
# Student's t for DRAWS − 1 degrees of freedom, two-sided at 5%.
_CLEAR = 2.064


def _title(errors: Errors) -> str:
    return "true error, %" if errors.is_true else "error on rows left out, %"


def fits_diagram(models: Mapping[str, Errors]) -> Diagram:
    """A row of dots for each model. A sample has the same height in every row."""
    first, heights = next(iter(models.values())), np.linspace(-0.22, 0.22, DRAWS)
    every = 100 * np.concatenate([[e.best or e.typical, *e.each] for e in models.values()])
    up = (0.5 - len(models), 0.5)
    shapes: list[Shape] = []
    for row, errors in enumerate(models.values()):
        dots = np.column_stack([100 * errors.each, heights[: len(errors.each)] - row])
        mean = np.array([[100 * errors.typical, end - row] for end in (-0.36, 0.36)])
        shapes.append(Dots(dots[np.isfinite(errors.each)], 3.0, "violet", True, opacity=0.7))
        shapes.append(Lines((mean,), "ink", 2.6))
    if first.best is not None:
        shapes.append(upright(100 * first.best, up, "good", 1.6))
    names = tuple((-row, short(name, _LONGEST_NAME)) for row, name in enumerate(models))
    across = padded(float(np.nanmin(every)), float(np.nanmax(every)))
    return Diagram(_title(first), "", across, up, tuple(shapes), y_ticks=names)


def fits_words(models: Mapping[str, Errors]) -> Words:
    """The two that do best are set against each other, sample by sample."""
    (name, best), *others = sorted(models.items(), key=lambda item: item[1].typical)
    key = "A dot is one fit, a bar their mean"
    key += "." if best.best is None else ", and the dashed line the best possible."
    if not others:
        return parts_words(best, key)
    rival, second = others[0]
    if len(best.each) != len(second.each):
        return Words(aside=key)
    gains = (gains := second.each - best.each)[np.isfinite(gains)]
    if not gains.any():
        return Words(f"{name} and {rival} tie", "They err equally often on every sample.", key)
    body = (
        f"It errs less than {rival} on {(gains > 0).sum()} of {len(gains)} samples, and more on "
        f"{(gains < 0).sum()}. On average: {best.typical:.1%} against {second.typical:.1%}."
    )
    if not best.is_true:
        return Words(f"{name} leads", body, "The samples share rows, so ask Compare if it is luck.")
    if len(gains) == DRAWS and gains.mean() > _CLEAR * gains.std(ddof=1) / math.sqrt(DRAWS):
        return Words(f"{name} wins", body, key)
    return Words(f"{name} leads, perhaps by luck", body, key)


def parts_words(errors: Errors, aside: str = "") -> Words:
    """The error as a sum (James and Hastie, 1997). In it, variance can count below 0."""
    parts = {"noise and bias": errors.average}
    if errors.best is not None:
        parts = {"noise": errors.best, "bias": errors.average - errors.best}
    parts["variance"] = errors.typical - errors.average
    body = ", ".join(f"{name} {value:z.1%}" for name, value in parts.items()).replace("-", "−")
    return Words(f"A typical fit errs on {errors.typical:.1%}", f"Its parts: {body}.", aside)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The errors at those values of a setting that give a model."""

    label: str
    span: Span
    errors: dict[float, Errors]

    def place(self, value: float) -> float:
        return math.log10(value) if self.span.logarithmic else value

    def step_at(self, place: float) -> int:
        place = min(place, self.place(self.span.high))
        return self.span.step(10**place if self.span.logarithmic else place)


def _span_to_chart(setting: Setting) -> Span:
    """Half a decade beyond its contrasted values. At a slider's ends, a model learns nothing."""
    span, values = ready(setting.span), [v for v in setting.contrasted if isinstance(v, float)]
    if not (span.logarithmic and values):
        return span
    return Span(min(values) / 10**0.5, max(values) * 10**0.5, 480, logarithmic=True)


def sweep(tester: Tester, recipe: Recipe, name: str, seed: int, job: Job) -> Sweep:
    """Every value is fitted to the same samples."""
    parallel.step_back()
    job.begin_refining()
    setting, found = settings_of(recipe.learner)[name], {}
    span = _span_to_chart(setting)
    values = sorted({span.value(round(at)) for at in np.linspace(0, span.steps, _VALUES)})
    for done, value in enumerate(values, 1):
        refits = Refits(tester, recipe.changed(**{name: value}), seed)
        if errors := refits.make_all(job):
            found[value] = errors
            job.report(done / len(values), Sweep(setting.label, span, dict(found)))
    if not found:
        raise SVMStudioError(NO_MODEL)
    return Sweep(setting.label, span, found)


def sweep_diagram(swept: Sweep, value: object) -> Diagram:
    """Bands for the parts of the error, and a line at the setting's `value`."""
    first, xs = next(iter(swept.errors.values())), np.array([*map(swept.place, swept.errors)])
    typical, average = 100 * np.array([(e.typical, e.average) for e in swept.errors.values()]).T
    floor = np.full(len(xs), 100 * (first.best or 0))
    across = swept.place(swept.span.low), swept.place(swept.span.high)
    up = 0.0, 1.08 * max(typical.max(), average.max(), 1.0)
    bands: tuple[tuple[str, Ink, Floats, Floats], ...] = (
        ("noise", "muted", 0 * floor, floor),
        ("noise and bias" if first.best is None else "bias", "warning", floor, average),
        ("variance", "violet", average, np.maximum(typical, average)),
    )
    shapes: list[Shape] = [Lines((np.column_stack([xs, typical]),), "ink", 2.4)]
    for title, ink, low, high in bands:
        outline = np.column_stack([np.r_[xs, xs[::-1]], np.r_[low, high[::-1]]])
        shapes.append(Area((outline,), ink, 0.3))
        if len(xs) > 2 and (depths := (high - low)[1:-1]).max() > 0.02 * up[1]:
            at = len(xs) // 2 if title == "noise" else 1 + int(depths.argmax())
            shapes.append(Label((xs[at], (low[at] + high[at]) / 2), title, ink))
    if first.best is not None:
        shapes.append(level(100 * first.best, across))
    if isinstance(value, int | float) and swept.span.low <= value <= swept.span.high:
        shapes.append(upright(swept.place(value), up, "accent", 2.0))
    ticks = decade_ticks(across, 8) if swept.span.logarithmic else None
    return Diagram(plain(swept.label), "error, %", across, up, tuple(shapes), x_ticks=ticks)
