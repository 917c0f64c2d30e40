"""Making the classes that a Question asks for: by cutting a quantity, merging and dropping."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core.arrays import Indices, Mask
from svmstudio.core.errors import Notice, SVMStudioError
from svmstudio.core.phrases import count_of, listing, quote
from svmstudio.data.read.cells.interpret import Reading
from svmstudio.data.read.cells.kinds import Typed
from svmstudio.data.read.roles.labels import read_labels, unlabelled_rows
from svmstudio.data.read.roles.quantities import can_be_cut
from svmstudio.data.table.dataset import NO_LABEL, sort_classes
from svmstudio.data.table.question import Question, cut_names, cut_text
from svmstudio.data.table.spelling import Known


@dataclass(frozen=True, eq=False)
class Classes:
    """A row that is not `kept` has no label. `sizes` counts the dropped classes too.

    `question` has the median as a number, and the classes as the table spells them.
    """

    labels: Indices
    names: tuple[str, ...]
    kept: Mask
    sizes: dict[str, int]
    question: Question
    notices: list[Notice]


def make_classes(
    reading: Reading, position: int, question: Question, kept: Mask, *, for_training: bool
) -> Classes:
    """Of the rows that are `kept`. A later file is given the training table's `question`."""
    typed = reading.typed[position]
    if question.cuts:
        cuts, labels = _cut(typed, question, kept)
        names, question = cut_names(cuts), replace(question, cuts=cuts)
        notices = list(typed.notices)
        if for_training:
            notices += _on_the_cut(typed.column.name, cuts, labels[kept])
    else:
        labels, names, notices = read_labels(reading, position)
    notices += unlabelled_rows(labels, reading.grid.lines, kept)
    if for_training:
        question = _as_spelt(question, names)
    new_names = dict(question.merged)
    # A later file may spell a class otherwise. Within one table, two spellings are two classes.
    known = Known(() if for_training else (*new_names, *question.dropped))
    renamed = [new_names.get(own := known.find(name) or name, own) for name in names]
    counts = np.bincount(labels[kept & (labels != NO_LABEL)], minlength=len(names))
    sizes = dict.fromkeys(renamed if question.cuts else sort_classes(set(renamed)), 0)
    for name, count in zip(renamed, counts.tolist(), strict=True):
        sizes[name] += count
    dropped = [name for name in sizes if name in question.dropped]
    classes = tuple(name for name, size in sizes.items() if size and name not in dropped)
    if dropped:
        rows = count_of(sum(sizes[name] for name in dropped), "row")
        notices.append(Notice("classes_dropped", f"Dropped {listing(dropped)}: {rows}.", "info"))
        kept = kept & ~np.array([*(name in dropped for name in renamed), False])[labels]
    if for_training and len(classes) < 2 and question != Question():
        left = f"only the class {listing(classes)}" if classes else "no class"
        raise SVMStudioError(f"That leaves {left}, and a model needs two.")
    recode = np.array(
        [*(classes.index(n) if n in classes else NO_LABEL for n in renamed), NO_LABEL]
    )
    return Classes(
        np.where(kept, recode[labels], NO_LABEL), classes, kept, sizes, question, notices
    )


def _cut(typed: Typed, question: Question, kept: Mask) -> tuple[tuple[float, ...], Indices]:
    name, values = typed.column.name, typed.column.values
    if not can_be_cut(typed):
        held = "dates" if typed.is_date else "text"
        raise SVMStudioError(f"{quote(name)} holds {held}, and only numbers can be cut.")
    cuts, absent = question.cuts, np.isnan(values)
    if cuts == "median":
        if absent[kept].all():
            raise SVMStudioError(f"{quote(name)} has no number to cut.")
        cuts = (2 * float(np.median(values[kept & ~absent] / 2)),)  # The sum could overflow.
    return cuts, np.where(absent, NO_LABEL, np.searchsorted(cuts, values, side="left"))


def _on_the_cut(name: str, cuts: tuple[float, ...], labels: Indices) -> list[Notice]:
    message = f"{quote(name)} is cut into classes at {', '.join(map(cut_text, cuts))}."
    counts = np.bincount(labels[labels != NO_LABEL], minlength=len(cuts) + 1)
    if empty := [each for each, count in zip(cut_names(cuts), counts, strict=True) if not count]:
        return [Notice("label_cut", f"{message} No row is {listing(empty)}.")]
    return [Notice("label_cut", message, "info")]


def _as_spelt(question: Question, names: tuple[str, ...]) -> Question:
    def find(text: str, among: tuple[str, ...]) -> str:
        if (name := Known(among).find(text)) is None:
            raise SVMStudioError(
                f"There is no class {quote(text)}. The classes are {listing(among)}."
            )
        return name

    merged = {find(old, names): new for old, new in question.merged}
    # A class that others are merged into is one of them.
    merged |= {new: new for new in merged.values() if new in names and new not in merged}
    after = tuple(dict.fromkeys(merged.get(name, name) for name in names))
    dropped = tuple(find(name, after) for name in question.dropped)
    return replace(question, merged=tuple(merged.items()), dropped=dropped)
