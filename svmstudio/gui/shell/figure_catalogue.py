"""The figures that can be made of the present work, by title. Stale results give none."""

from functools import partial

from svmstudio.analysis.compare.leaderboard import Leaderboard, Row
from svmstudio.analysis.evaluation import Evaluation
from svmstudio.analysis.importance import Importance
from svmstudio.analysis.periods import has_periods
from svmstudio.analysis.search.dropping import account
from svmstudio.gui.figures.charts import chart_figure
from svmstudio.gui.figures.formats import Encoding, Figure, Page, with_footer
from svmstudio.gui.figures.sheets import confusion_figure, importance_figure
from svmstudio.gui.pages.compare.curves import PRECISION_RECALL, ROC, CurvesChart
from svmstudio.gui.pages.evaluate.chosen_columns import CountChart
from svmstudio.gui.pages.evaluate.curves import CalibrationChart, CurveChart, GainsChart
from svmstudio.gui.pages.evaluate.over_time import TimeChart
from svmstudio.gui.pages.evaluate.threshold import ScoreChart
from svmstudio.gui.pages.tune.curves import LearningChart, SectionChart
from svmstudio.gui.pages.tune.picture import encode_map
from svmstudio.session.pages.followups import Followups
from svmstudio.session.pages.report import Report
from svmstudio.session.pages.tuning import Tuning
from svmstudio.session.views.captions import describe_options, describe_recipe

CANVAS = "Points and boundary"


def comparison_figures(board: Leaderboard, rows: list[Row]) -> dict[str, Figure]:
    fill = partial(CurvesChart.show_curves, board=board, rows=rows)
    build = partial(CurvesChart, keyed=True)
    kinds = ROC, PRECISION_RECALL
    figures = {kind: chart_figure(build, partial(fill, kind=kind)) for kind in kinds}
    return _stating(figures, *(describe_recipe(row.recipe) for row in rows))


def tuning_figures(tuning: Tuning, followups: Followups) -> dict[str, Figure]:
    result, focus, curve = tuning.result, tuning.focus, followups.learning.result
    if result is None or tuning.stale:
        return {}

    def map_figure(page: Page) -> Encoding:
        return lambda task: encode_map(result, page)

    def fill_section(chart: SectionChart) -> None:
        chart.show_section(result, focus)
        chart.stand_alone(result.study.metric.title)

    figures: dict[str, Figure] = {"Map of the search": map_figure}
    axes = result.first.free[:2]
    # With one axis, the map is that curve already.
    for place, axis in enumerate(axes if focus and len(axes) > 1 else ()):
        build = partial(SectionChart, place=place)
        figures[f"Scores along {axis.title}"] = chart_figure(build, fill_section)
    if curve:
        figures["Learning curve"] = chart_figure(
            LearningChart, lambda chart: chart.show_curve(curve, result.study)
        )
    # The search keeps a model's other settings, and its own axes show those that it tries.
    recipe, tried = result.study.recipe, result.first.values
    fixed = {name: values[0] for name, values in tried.items() if len(values) == 1}
    learner = recipe.changed(**fixed).learner
    kept = learner.stated_settings({"kernel", *fixed}, never=tried.keys() - fixed)
    dropped = [account(result)] if result.dropped else []
    return _stating(figures, [learner.title, *kept, *describe_options(recipe), *dropped])


def evaluation_figures(
    shown: Evaluation, report: Report, importances: tuple[Importance, ...] | None
) -> dict[str, Figure]:
    def fill(chart: CurveChart | GainsChart | CalibrationChart) -> None:
        chart.show_figures(shown, report)
        chart.add_heading(f"Positive class: {report.positive_name}")

    def fill_scores(chart: ScoreChart) -> None:
        chart.show_scores(report)
        chart.line.clearMarkers()
        chart.show_threshold(shown.choice.threshold)
        chart.add_heading("Threshold (dotted: best balanced accuracy)")

    figures: dict[str, Figure] = {"Confusion matrix": partial(confusion_figure, shown.model)}
    if report.traces[0].roc:
        figures["ROC curve"] = chart_figure(partial(CurveChart, roc=True), fill)
        figures["Precision–recall curve"] = chart_figure(partial(CurveChart, roc=False), fill)
        figures["Gains curve"] = chart_figure(partial(GainsChart, lift=False), fill)
        figures["Lift curve"] = chart_figure(partial(GainsChart, lift=True), fill)
    if report.offers_threshold:
        build = partial(ScoreChart, on_drag=lambda threshold: None)
        figures["Out-of-fold scores"] = chart_figure(build, fill_scores)
    if report.traces[0].calibration:
        figures["Calibration"] = chart_figure(CalibrationChart, fill)
    if has_periods(shown):
        figures["Score over time"] = chart_figure(
            TimeChart, lambda chart: chart.show_figures(shown, report)
        )
    if report.column_curve:
        figures["Score by number of columns"] = chart_figure(
            CountChart, lambda chart: chart.show_figures(shown, report)
        )
    if importances:
        figures["Importance of columns"] = partial(
            importance_figure, importances, shown.metric.heading
        )
    return _stating(figures, describe_recipe(shown.recipe))


def _stating(figures: dict[str, Figure], *models: list[str]) -> dict[str, Figure]:
    footer = "; ".join(", ".join(parts) for parts in models)
    return {title: with_footer(figure, footer) for title, figure in figures.items()}
