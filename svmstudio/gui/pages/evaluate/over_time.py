"""The score of each period, when rows are tested in time order."""

import math

import numpy as np

from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.periods import periods_of
from svmstudio.gui.pages.evaluate.curves import NAMES, Comparison
from svmstudio.gui.widgets.theme import Appearance
from svmstudio.session.pages.report import Report, time_text

_MOST_DATES, _MOST_NUMBERS = 2, 5


class TimeChart(Comparison):
    def __init__(self, appearance: Appearance) -> None:
        tip = "The score on each period's rows, by a model that learnt only from earlier ones."
        super().__init__(appearance, "Score over time", tip, NAMES)
        self.axis("left").setTicks(None)
        self.axis("bottom").setStyle(hideOverlappingLabels=60)  # pixels that a date may overhang
        appearance.watch(self._colour)

    def show_figures(self, shown: Evaluation, report: Report) -> None:
        periods, time = periods_of(shown), shown.validation.time
        if time is None or not periods:
            return
        # The periods have equally many rows, and several may start at one time.
        places = np.arange(len(periods))
        scores = np.array([(each.score, each.logistic, each.majority) for each in periods]).T
        for line, heights in zip(self.lines, scores, strict=True):
            line.setData(places, heights, connect="finite")
        known = np.isfinite(scores)
        self.dots.setData(places[known[0]], scores[0, known[0]])
        starts: dict[str, int] = {}
        for place, each in enumerate(periods):
            starts.setdefault(time_text(time, each.start), place)
        step = math.ceil(len(starts) / (_MOST_DATES if time.is_date else _MOST_NUMBERS))
        self.axis("bottom").setTicks([[(at, text) for text, at in starts.items()][::step]])
        self.show_titles(f"{time.name} at the start of each period", shown.metric.heading)
        low, high = (scores[known].min(), scores[known].max()) if known.any() else (0.0, 1.0)
        self.show_ranges((-0.5, len(periods) - 0.5), (low - 0.05, min(high + 0.05, 1.02)))
