"""The project format, which docs/projects.md describes. Version 2 adds other and further models.

It is promised for good, and so are the fields of ReadOptions and Exercise, which the application
shares. A field may be added if it has a default and older readers can do without it. Any other
change needs a new VERSION.
"""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from svmstudio.data.read.options import ReadOptions
from svmstudio.session.project.exercise import Exercise

FORMAT, VERSION = "svmstudio-project", 2
LIST_KEYS = {"C": "costs", "gamma": "gammas", "degree": "degrees"}

Count = Annotated[int, Meta(ge=0, le=2**53)]
# The offset and the length, in bytes, of an array or a text in the data member.
Span = tuple[Count, Count]
# A step's position, as the key of an object.
StepKey = Annotated[str, Meta(pattern="^[0-9]{1,9}$")]
# JSON has no infinity and no NaN.
Real = float | Literal["inf", "-inf", "nan"]
Score = Annotated[float, Meta(ge=-1e9, le=1e9)] | Literal["nan"]
Positive = Annotated[float, Meta(ge=1e-150, le=1e150)]
Component = Annotated[float, Meta(ge=-2, le=2)]  # of a unit vector, with room for rounding
Degree = Annotated[int, Meta(ge=1, le=1000)]
Kind = Literal["number", "category", "text"]
Role = Literal["feature", "label", "weight", "ignored"]
# A Recipe, as `storage.recipes` writes it.
Model = dict[str, Any]
# A setting's value in a search. C, γ and the degree have keys of their own, and the rest `others`.
Value = bool | int | float | str | tuple[int, ...] | None


class Header(Struct):
    format: str
    version: int


class Notice(Struct):
    code: str
    message: str
    level: Literal["info", "warning", "error"]
    rows: tuple[Count, ...] = ()


class Sparse(Struct, frozen=True, tag_field="kind", tag="sparse"):
    starts: Span
    indices: Span
    values: Span


class Kernel(Struct, frozen=True, tag_field="kind", tag="kernel"):
    references: Annotated[int, Meta(ge=1, lt=2**31)]
    own: Span
    values: Span


class Column(Struct):
    name: str
    kind: Kind
    values: Span
    levels: tuple[str, ...] = ()
    stored: Sparse | Kernel | UnsetType = UNSET


class Rows(Struct):
    columns: tuple[Column, ...]
    label_name: str
    classes: tuple[str, ...]
    labels: Span
    weights: Span
    ids: Span
    next_id: Count = 0


class TableColumn(Struct):
    column: Column
    heading: str
    role: Role
    cells: Span
    is_date: bool = False
    is_serial: bool = False
    unreadable: Count = 0
    notices: tuple[Notice, ...] = ()
    missing_spellings: tuple[str, ...] = ()


class Table(Struct):
    columns: tuple[TableColumn, ...]
    lines: Span
    classes: tuple[str, ...]
    labels: Span
    weights: Span
    options: ReadOptions
    reading_options: ReadOptions
    notices: tuple[Notice, ...] = ()
    reading_notices: tuple[Notice, ...] = ()
    # How the file's header was typed, by which an export can take that file as it is.
    typed_header: tuple[str, ...] = ()
    header_rows: tuple[tuple[str, ...], ...] = ()
    cell_names: tuple[str, ...] = ()
    kept: Span | UnsetType = UNSET


class Sample(Struct):
    name: str
    size: Annotated[int, Meta(ge=1, le=10**7)]
    noise: Annotated[float, Meta(ge=0, le=1)]
    seed: Annotated[int, Meta(ge=0, lt=2**31)]
    classes: Annotated[int, Meta(ge=2, le=26)]


class Test(Struct):
    title: str
    held_out: Span | None = None
    rows: Rows | None = None


class Work(Struct):
    rows: Rows
    test: Test | None = None
    drawn: Span | None = None


class View(Struct):
    kind: Literal["slice", "direction", "pca"] | None = None
    axes: Annotated[tuple[str, ...], Meta(max_length=2)] = ()
    held: dict[str, Real] = {}
    through: Count | None = None
    hidden: tuple[str, ...] = ()
    ranges: tuple[tuple[float, float], tuple[float, float]] | None = None
    bearing: dict[str, tuple[Component, Component]] = {}
    against: Count | UnsetType = UNSET


class Plan(Struct):
    """The values to search, and the Validation but for its group and test rows."""

    costs: tuple[Positive, ...]
    gammas: tuple[Positive | Literal["scale"], ...]
    degrees: tuple[Degree, ...]
    preset: Literal["auto", "textbook", "libsvm"]
    folds: Annotated[int, Meta(lt=2**31)]
    seed: int
    metric: str
    refine: bool
    positive: str | None = None
    time: str | UnsetType = UNSET
    drop: bool | UnsetType = UNSET
    others: dict[str, tuple[Value, ...]] | UnsetType = UNSET


class Grid(Struct):
    costs: tuple[Positive, ...]
    gammas: tuple[Positive, ...]
    degrees: tuple[Degree, ...]
    others: dict[str, tuple[Value, ...]] | UnsetType = UNSET


class Cell(Struct):
    C: Positive | None
    gamma: Positive | None
    degree: Degree | None
    score: Score
    error: Score
    training_score: Score
    support_count: Score
    converged: bool
    problem: str | None
    one_class: bool = False
    part_score: float | UnsetType = UNSET
    others: dict[str, Value] | UnsetType = UNSET


class Study(Struct):
    rows: Rows
    model: Model
    plan: Plan
    groups: Span | None
    folds: Annotated[tuple[Span, ...], Meta(min_length=1)]
    notices: tuple[Notice, ...] = ()


class Map(Struct):
    study: Study
    first: Grid
    grids: Annotated[tuple[Grid, ...], Meta(min_length=1)]
    gamma_ceiling: Real
    cells: tuple[Cell, ...]
    finished: bool
    guess: tuple[str, Score]
    logistic: tuple[Score, Score] | None = None
    other_ceilings: dict[str, float] | UnsetType = UNSET


class Earlier(Struct):
    """The model at some time, with the rows of that time if they have changed since."""

    model: Model
    earlier_work: Work | None


class Search(Earlier):
    map: Map


class Entry(Struct):
    name: str
    title: str
    score: Score
    error: Score
    map: Map | None
    problem: str | None


class Comparison(Earlier):
    entries: tuple[Entry, ...]


class Listed(Struct):
    id: Count
    model: Model
    given_name: Annotated[str, Meta(max_length=1000)] = ""
    shown: bool = True
    earlier: bool = False


class Models(Struct):
    entries: tuple[Listed, ...]
    chosen: Count


class State(Struct):
    title: str
    work: Work
    model: Model
    view: View
    plan: Plan
    sample: Sample | None = None
    table: Table | None = None
    group: str | None = None
    search: Search | None = None
    comparison: Comparison | None = None
    aids: dict[str, Any] = {}  # as `project.aids` writes them
    pinned: Earlier | None = None
    selection: Span | None = None
    models: Models | UnsetType = UNSET
    tuned: tuple[Count, ...] | UnsetType = UNSET  # places in the list of models


class Step(Struct):
    title: str
    text: str
    attempt: str
    controls: tuple[str, ...]
    state: State
    notes: str = ""
    markdown: bool = False
    exercise: Exercise | None = None
    demo: str = ""
    axis_names: tuple[str, str] = ("", "")


class Response(Struct):
    given: float | str | None = None
    work: State | None = None
    solved: bool = False
    reason: str = ""


class Lesson(Struct):
    title: str
    steps: Annotated[tuple[Step, ...], Meta(min_length=1)]
    position: Count | None = None
    step_work: dict[StepKey, State] = {}
    responses: dict[StepKey, Response] = {}


class Project(Header):
    state: State
    lesson: Lesson | None = None
