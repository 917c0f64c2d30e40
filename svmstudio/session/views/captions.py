"""What a reader must know about the picture so as not to be misled by it."""

import math
from dataclasses import dataclass

from svmstudio.core.phrases import count_of, quote
from svmstudio.core.settings import settings_of
from svmstudio.data.table.stored_rows import Holding
from svmstudio.learners.learner import Fit, Recipe, Status
from svmstudio.session.fitting.slot import ModelSlot
from svmstudio.session.geometry.view import Plane, PlaneKind
from svmstudio.session.views.survey import Agreement
from svmstudio.session.views.viewing import Viewing

_UNEVEN = 0.15
SHORTFALLS = {
    Status.stopped_early: "The fit stopped early: this is not the optimal boundary.",
    Status.not_separable: "No boundary: a hard margin cannot separate these classes.",
    Status.infeasible: "No boundary: no fit has that slack budget or ν.",
}
_OFFERS: dict[PlaneKind, str] = {
    "slice": "Show the slice",
    "direction": "Show the model's direction",
    "pca": "Show the principal components",
}


@dataclass(frozen=True)
class Trust:
    """How far the shading can be trusted, and a better view with the title of its button."""

    text: str = ""
    tone: str = "muted"
    offer: tuple[PlaneKind, str] | None = None


def describe_shortfall(fit: Fit) -> str:
    """Why the boundary is missing or not the one asked for, if it is so."""
    if fit.status == Status.unsuitable:
        return f"No boundary. {fit.notices[0].message}"
    if fit.status == Status.stopped_early and fit.margin is None:
        return "The fit stopped early: more training may move this boundary."
    return SHORTFALLS.get(fit.status, "")


def describe_figure(slot: ModelSlot, viewing: Viewing, undrawable: int) -> str:
    """All of it at once, for a picture that leaves the window."""
    if slot.document.is_drawing:
        return ""
    parts = (
        describe_view(slot, viewing, chosen="chosen values"),
        "" if slot.has_company else describe_trust(slot, viewing).text,
        describe_rows(slot, viewing, undrawable),
    )
    return " ".join(filter(None, parts))


def describe_model(slot: ModelSlot) -> tuple[str, str]:
    """Its name, and all that the name does not say of its settings."""
    return slot.name, ", ".join(
        p for p in describe_recipe(slot.document.recipe) if p not in slot.name
    )


def describe_recipe(recipe: Recipe) -> list[str]:
    """The classifier, its telling settings even where they are the usual ones, and its options."""
    learner = recipe.learner
    summary, declared = learner.summary, settings_of(learner).items()
    telling = learner.stated_settings({name for name, each in declared if each.telling_values})
    unsaid = (part for part in telling if part.split()[-1].lower() not in summary.lower())
    return [summary, *unsaid, *describe_options(recipe)]


def describe_plot(slot: ModelSlot, agreement: Agreement | None) -> list[str]:
    """The lines over one plot of a figure."""
    return list(filter(None, (*describe_model(slot), describe_agreement(agreement))))


def describe_failing(slot: ModelSlot) -> str:
    text = describe_shortfall(slot.fit) if slot.fit else "No boundary: the fit failed."
    return said_of(slot, text)


def said_of(slot: ModelSlot, text: str) -> str:
    """Among several models, it must say which it is about."""
    return f"{slot.name}: {text}" if text and slot.has_company else text


def describe_axes(plane: Plane) -> str:
    titled = zip(("Across", "Up"), (axis.title for axis in plane.axes), strict=True)
    return "      ".join(f"{way}: {title}" for way, title in titled if title)


def describe_agreement(agreement: Agreement | None) -> str:
    if agreement is None:
        return ""
    if not agreement.misleads:
        return f"Shading true at {_percent(agreement.share)} of the points"
    name, lowest = agreement.weakest
    return f"Misleads: true at {_percent(lowest)} of {quote(name)}"


def describe_view(slot: ModelSlot, viewing: Viewing, chosen: str = "the values on the left") -> str:
    document, fit = slot.document, slot.fit
    section, count = viewing.slice, len(document.features)
    if column := document.dataset.stored_column:
        return _describe_stored(column.holding, viewing)
    if section.is_whole:
        remarks = []
        if viewing.is_narrowed:
            remarks.append(
                f"The model uses just {' and '.join(section.columns)}, "
                f"{count} of the {len(document.source.profiles):,} columns."
            )
        if count == 1:
            remarks.append("Height only spreads the points out.")
        if any(axis.levels for axis in section.axes):
            remarks.append("Points are spread out within their category.")
        return " ".join(remarks)
    if viewing.pending:
        return f"Two of the {count:,} columns, until the model on all of them is ready."
    count -= len(section.unread)
    chosen_ones = f"The {count_of(count, 'chosen column')}" if section.unread else None
    if viewing.plane.kind == "slice":
        if not (still := len(section.held_and_read)):
            return f"{chosen_ones}, of {len(document.features):,}."
        held = "typical values" if not viewing.lens.held else chosen
        if viewing.lens.through is not None:
            held = f"the values of row {viewing.lens.through + 1:,}"
        others = "the other is" if still == 1 else f"the other {still:,} are"
        return (
            f"A slice of {count:,} columns: {others} held at {held}. Faint points are far from it."
        )
    scaled = "" if document.recipe.scale == "none" else " scaled"
    columns = chosen_ones or f"All {count:,}{scaled} columns"
    if viewing.plane.kind == "pca":
        return f"{columns}, projected on the two directions of most variance."
    ways = "directions" if fit and fit.model and len(fit.model.classes) > 2 else "direction"
    if slot.has_company:
        return f"{columns}, along the separating {ways} of {viewing.aimed_by}."
    return f"{columns}, projected along the model's separating {ways}."


def _describe_stored(holding: Holding, viewing: Viewing) -> str:
    what = "Sparse rows" if holding == "sparse" else "The kernel's feature space"
    if viewing.plane is viewing.slice:
        return f"{what}: a projection is drawn once there is a model."
    if viewing.plane.kind == "pca":
        return f"{what}, projected on the two directions of most variance."
    return f"{what}, projected along the model's separating direction."


def describe_trust(slot: ModelSlot, viewing: Viewing) -> Trust:
    fit = slot.fit
    if viewing.slice.is_whole or (slot.outcome and (fit is None or fit.model is None)):
        return Trust()
    if viewing.appraisal is None:
        return Trust("Checking the shading against the full model…")
    if (agreement := viewing.appraisal.agreement) is None:
        return Trust()
    name, lowest = agreement.weakest
    rows = f"{'about ' * agreement.estimated}{_percent(agreement.share)} of the points"
    # A share that a large class alone earns would flatter the view.
    if agreement.share > 0.5 and lowest < agreement.share - _UNEVEN:
        rows += f", but {_percent(lowest)} of those predicted {quote(name)}"
    text, tone, offer = f"The shading agrees with the full model on {rows}.", "", None
    if agreement.misleads:
        noun = "slice" if viewing.plane.kind == "slice" else "view"
        text, tone = f"This {noun} misleads: it agrees with the full model on {rows}.", "warning"
        if viewing.appraisal.better:
            kind, theirs = viewing.appraisal.better
            gain = _percent(theirs.share)
            if theirs.share <= agreement.share:
                gain = f"{_percent(theirs.weakest[1])} of {quote(theirs.weakest[0])}"
            offer = kind, f"{_OFFERS[kind]} ({gain})"
        else:
            text += " Go by the crosses."
    if viewing.appraisal_is_stale:
        return Trust(f"{text} (Updating…)", "muted", offer)
    return Trust(text, tone, offer)


def describe_rows(slot: ModelSlot, viewing: Viewing, undrawable: int) -> str:
    """Which rows the picture leaves out. `undrawable` of the visible ones have no place in it."""
    document, outcome, remarks = slot.document, slot.outcome, []
    shown = len(document.visible.dataset)
    if document.drawn is not None:
        sample = f"a stratified sample of {shown:,} of the {len(document.dataset):,} rows"
        if outcome is None or outcome.sampled:
            remarks.append(f"Points and model: {sample}. The fit on all rows will take over.")
        else:
            fitted = (
                "The model is fitted on all rows. " if outcome.fit and outcome.fit.model else ""
            )
            remarks.append(f"{fitted}The points are {sample}.")
    if undrawable and viewing.plane.kind == "slice" and not document.dataset.stored_column:
        remarks.append(f"Not drawn, for a missing value: {undrawable:,} of {shown:,} rows.")
    return " ".join(remarks)


def describe_options(recipe: Recipe) -> list[str]:
    """Those that change the boundary, unless they are as usual."""
    parts = [] if recipe.scale == "none" else [f"{recipe.scale} scaling"]
    if select := recipe.select:
        parts.append(
            "best columns (auto)" if select == "auto" else f"best {count_of(select, 'column')}"
        )
    if isinstance(weights := recipe.class_weight, tuple):
        parts.append(f"class weights {' '.join(f'{name}={w:g}' for name, w in weights)}")
    elif weights:
        parts.append(weights)
    return [*parts, recipe.threshold_words] if recipe.threshold else parts


def _percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{math.floor(100 * share + 1e-9)}%"
