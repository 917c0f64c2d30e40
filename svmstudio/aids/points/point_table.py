"""One machine's rows as a table, with the sums that certify its solution."""

from dataclasses import dataclass

import numpy as np

from svmstudio.aids.points.cases import Cases, cases_of
from svmstudio.aids.points.settings import PointsChoices, RowFilter
from svmstudio.aids.shared.fitted import SVMFitted
from svmstudio.aids.shared.terms import Terms
from svmstudio.core.arrays import Floats, Mask
from svmstudio.core.notation import plain
from svmstudio.core.tasks import Task
from svmstudio.data.table.dataset import Column, Dataset
from svmstudio.session.pages.listing import Arrangement, Field, Listing

_FILTERS: dict[RowFilter, str] = {
    "all": "All rows",
    "support": "Support vectors",
    "on_margin": "On the margin",
    "slack": "With slack",
    "misclassified": "Misclassified",
}
# Below these a value is written with an exponent, lest it read as 0.
_SMALLEST = {"alpha": 0.01, "cost": 0.001}


class _PointListing(Listing):
    def text(self, line: int, field: Field) -> str:
        if field.key not in ("alpha", "cost", "margin", "slack"):
            return super().text(line, field)
        value = float(field.column.values[self.order[line]])
        size = abs(value)
        if size >= 1e4 or (0 < size < _SMALLEST.get(field.key, 0)):
            mantissa, exponent = f"{value:.{int(field.key == 'alpha')}e}".split("e")
            text = f"{mantissa}e{int(exponent)}"
        elif field.key == "alpha" or size >= 9.9995:
            text = f"{value:.4g}"
        else:
            # Fixed decimals line up, and leave out what is only the solver's tolerance.
            text = f"{value:z.3f}"
        return text.replace("-", "−")


@dataclass(frozen=True)
class Figure:
    value: float | None
    tip: str


@dataclass(frozen=True, eq=False)
class PointTable:
    """`only` is the filter in force: one that means nothing for this loss shows all rows."""

    terms: Terms
    cases: Cases
    listing: Listing
    filters: dict[RowFilter, str]
    only: RowFilter
    figures: dict[str, Figure]
    caveat: str


def point_table(fitted: SVMFitted, choices: PointsChoices, task: Task) -> PointTable:
    terms = fitted.terms(choices.machine)
    cases = cases_of(terms, fitted.svm.tol)
    dataset = (fitted.document.visible if fitted.sampled else fitted.document).dataset
    masks = _masks(terms, cases)
    only = choices.only if choices.only in masks else "all"
    fields = _fields(dataset, terms, cases)
    by = next((field for field in fields if field.key == choices.sorted_by), fields[0])
    rows = terms.rows[masks[only]]
    keys = by.column.values[rows]
    order = rows[np.argsort(-keys if choices.descending else keys, kind="stable")]
    listing = _PointListing(dataset, None, fields, order, Arrangement(by.key, choices.descending))
    filters = {key: _FILTERS[key] for key in masks}
    return PointTable(terms, cases, listing, filters, only, _figures(terms), fitted.caveat(terms))


def objectives(terms: Terms) -> tuple[float, float]:
    """The primal and the dual of the problem as it was posed. C is a budget's multiplier."""
    if not terms.budget:
        return terms.primal, terms.dual
    return terms.penalty_term, terms.dual - terms.cost * terms.budget


def _masks(terms: Terms, cases: Cases) -> dict[RowFilter, Mask]:
    masks: dict[RowFilter, Mask] = {"all": np.ones(len(terms.rows), bool)}
    if terms.loss != "logistic":
        masks["support"] = terms.alpha > 0
    if terms.loss == "hinge" and not terms.hard:
        masks["on_margin"] = cases.among("free", "touching")
        masks["slack"] = cases.among("inside", "misclassified")
    if not terms.hard:
        masks["misclassified"] = cases.among("misclassified")
    return masks


def _fields(dataset: Dataset, terms: Terms, cases: Cases) -> tuple[Field, ...]:
    def field(key: str, name: str, own: Floats, tip: str, *levels: str) -> Field:
        values = np.full(len(dataset), np.nan)
        values[terms.rows] = own
        column = Column(name, values, "category" if levels else "number", levels)
        return Field(key, column, tip)

    classes = (f"{'+1' if name == terms.positive else '−1'}  {name}" for name in dataset.classes)
    labels = dataset.labels[terms.rows].astype(float)
    fields = [
        field("row", "Row", (terms.ids + 1).astype(float), "The row's number."),
        field("class", "y", labels, "y = ±1, and the row's class.", *classes),
        field("alpha", "α", terms.alpha, "The row's multiplier in f. Support vectors have α > 0."),
    ]
    if terms.is_weighted:
        fields.append(field("cost", "Its cost", terms.costs, "Times its row and class weights."))
    tip = "1 on the margin, 0 on the boundary, and negative on the wrong side."
    fields.append(field("margin", "y·f", terms.margins, tip))
    if terms.loss == "logistic":
        losses = np.logaddexp(0.0, -terms.margins)
        fields.append(field("slack", "Loss", losses, "log(1 + exp(−y·f)), in place of slack."))
    else:
        tip = "Slack, max(0, 1 − y·f): how far the row reaches past its margin."
        fields.append(field("slack", plain(r"\slack"), terms.slack, tip))
    titles = (f"  {kind.title}" for kind in cases.kinds)
    tip = "Which case of the optimality (KKT) conditions the row is in."
    return *fields, field("case", "  KKT case", cases.of_row.astype(float), tip, *titles)


def _figures(terms: Terms) -> dict[str, Figure]:
    primal, dual = objectives(terms)
    gap = terms.gap
    if gap is not None and terms.budget and primal:
        gap = abs(primal - dual) / primal
    figures = {
        "Primal": Figure(primal, plain(r"The objective that \w and \b minimise.")),
        "Dual": Figure(dual, "The objective that α maximises. At the optimum the two are equal."),
        "Gap": Figure(gap, "(primal − dual)/primal: the most that the fit can be off its optimum."),
        "Σαy": Figure(
            float(terms.alpha @ terms.y), "The two classes pull equally: 0, but for rounding."
        ),
    }
    if terms.hard:
        tip = plain(r"For a hard margin, ‖\w‖² = Σα.")
        figures[plain(r"‖\w‖²")] = Figure(terms.norm_squared, tip)
        figures["Σα"] = Figure(float(terms.alpha.sum()), tip)
    return figures
