"""A step's words and formulas as HTML. What users wrote is escaped here, or set as text later."""

import html
import re
from collections.abc import Iterator

from PySide6.QtGui import QTextCharFormat, QTextDocument

from svmstudio.aids.shared.tex import ACCENT, Line, Piece, Plain
from svmstudio.core.notation import tex
from svmstudio.gui.shell.publish.packing import Json, Pool
from svmstudio.session.project.exercise import ChoiceExercise, Exercise, NumberExercise
from svmstudio.session.project.snapshot import Step
from svmstudio.session.text.markdown import Math, escaped, render, svg_element
from svmstudio.session.text.typesetting import typeset

_Place = QTextCharFormat.VerticalAlignment
_SCRIPTS = {_Place.AlignSubScript: "sub", _Place.AlignSuperScript: "sup"}
_FINE_DIGITS = re.compile(r"(?<=\d\.\d)\d+")


def step_words(step: Step) -> Json:
    """The speaker's notes stay out."""
    text, attempt = (each if step.markdown else escaped(each) for each in (step.text, step.attempt))
    return {
        "title": step.shown_title,
        "text": markdown_html(text),
        "attempt": markdown_html(attempt),
        "exercise": step.exercise and _exercise(step.exercise),
    }


def markdown_html(text: str) -> str:
    page = render(text, _formula).html
    return page.replace("<a href=", '<a target="_blank" rel="noreferrer" href=')


def formula_node(lines: tuple[Line, ...], pool: Pool) -> Json:
    def piece(each: Piece) -> Json:
        if isinstance(each, Plain):
            tone = "muted" if each.muted else ""
            return pool.add(f'<span class="{tone}">{html.escape(each.text)}</span>')
        drawn = _formula(Math(typeset(tex(each)), False, ""))
        return pool.add(drawn.replace(ACCENT, "var(--accent)"))

    groups = ([[*map(piece, group)] for group in line.groups] for line in lines)
    labels = [line.label for line in lines]
    return {"kind": "formula", "labels": labels, "lines": [*groups]}


def rich_html(document: QTextDocument) -> str:
    """Only its words, with what is bold, italic, raised or lowered."""

    def runs() -> Iterator[str]:
        block = document.begin()
        while block.isValid():
            for run in block.textFormats():
                look, text = run.format, block.text().encode("utf-16-le")
                words = text[2 * run.start : 2 * (run.start + run.length)].decode("utf-16-le")
                tags = [_SCRIPTS.get(look.verticalAlignment()), "i" * look.fontItalic()]
                words = html.escape(words)
                for tag in filter(None, [*tags, "b" * (look.fontWeight() > 400)]):
                    words = f"<{tag}>{words}</{tag}>"
                yield words
            block = block.next()
            yield "<br>" * block.isValid()

    return "".join(runs())


def _formula(math: Math) -> str:
    """A tenth of a unit is a thousandth of the type's size, so finer digits only take room."""
    return re.sub(r' d="[^"]*"', lambda path: _FINE_DIGITS.sub("", path[0]), svg_element(math))


def _exercise(exercise: Exercise) -> Json:
    """A task is checked by the application alone."""
    parts = ("prompt", "hint", "explanation")
    words: Json = {part: markdown_html(getattr(exercise, part)) for part in parts}
    match exercise:
        case ChoiceExercise():
            right = [option == exercise.answer for option in exercise.options]
            options = [*map(markdown_html, exercise.options)]
            return words | {"kind": "choice", "options": options, "right": right}
        case NumberExercise():
            answer, tolerance = exercise.answer, exercise.tolerance
            return words | {"kind": "number", "answer": answer, "tolerance": tolerance}
    return words | {"kind": "task"}
