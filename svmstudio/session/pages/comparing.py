"""Ranks the Document's models beside every classifier, and knows when the ranking is stale."""

from dataclasses import replace
from functools import partial

from svmstudio.analysis.compare.folds import Entrant
from svmstudio.analysis.compare.leaderboard import Leaderboard, Row, compare
from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.change import Change
from svmstudio.session.document import Document
from svmstudio.session.drawing_settings import usual_recipe
from svmstudio.session.editor import Editor
from svmstudio.session.fitting.scores import Scores
from svmstudio.session.jobs.batch import Batch


def entrants_of(document: Document, scores: Scores, *, tuned: bool) -> list[Entrant]:
    """The listed models, the chosen one first. The others take its class weights and target."""
    models, start = document.models, usual_recipe(document).learner
    listed = sorted(models, key=lambda entry: entry.id != models.chosen)
    entrants = [
        Entrant(models.names[entry.id], entry.recipe, flattered=scores.of(entry.recipe).tuned)
        for entry in listed
    ]
    # A tree may have been left unscaled, which on a table would be unfair to an SVM.
    scale = document.recipe.scale if document.is_drawing else "standard"
    threshold = document.recipe.threshold if document.recipe.target else 0.0
    shared = replace(document.recipe, scale=scale, threshold=threshold)
    for kind in LEARNERS.values():
        learner = start if document.is_drawing and kind is type(start) else kind()
        recipe, name = replace(shared, learner=learner), kind.title
        while name in models.names.values():
            name += ", tuned" if tuned else ", as usual"
        if tuned or all(recipe != entry.recipe for entry in listed):
            entrants.append(Entrant(name, recipe, tuned))
    return entrants


class Comparing:
    """Change.PROGRESS tells of all that happens here. `picked` names the rows that are selected."""

    def __init__(self, editor: Editor, scores: Scores) -> None:
        self._editor, self._events, self._scores = editor, editor.events, scores
        self.batch: Batch[Leaderboard] = self._events.new_batch("comparing")
        self.tuned = False
        self.picked: frozenset[str] = frozenset()
        self._compared = editor.document
        self._outcome: Leaderboard | str | None = None
        self._events.watch(Change.DATA, self._stop_if_other_rows)

    @property
    def board(self) -> Leaderboard | None:
        """As far as it has come, also after a cancel."""
        found = self._found
        return found if isinstance(found, Leaderboard) else None

    @property
    def problem(self) -> str | None:
        found = self._found
        return found if isinstance(found, str) and self._has_same_rows else None

    @property
    def stale(self) -> bool:
        """Using a row, or removing a model, outdates nothing."""
        if (board := self.board) is None:
            return False
        known = [each.recipe for each in board.entrants if not each.tuned]
        known += [row.recipe for row in board.scored]
        return not self._has_same_rows or any(e.recipe not in known for e in self._editor.models)

    @property
    def standing(self) -> Leaderboard | None:
        """The board, if it has a score and is true of the present work."""
        board = self.board
        return board if board and board.scored and not self.stale else None

    @property
    def traced(self) -> list[Row]:
        """The rows whose curves show: those picked, or else the best and the chosen model's."""
        rows = self.board.scored if self.board else []
        usual = [row for row in rows if row is rows[0] or self.is_current(row)]
        return [row for row in rows if row.name in self.picked] or usual

    def is_current(self, row: Row) -> bool:
        return row.recipe == self._editor.recipe

    def start(self) -> None:
        self._compared = document = self._editor.document
        self._outcome, entrants = None, entrants_of(document, self._scores, tuned=self.tuned)
        work = partial(compare, document.dataset, entrants, document.validation)
        self.batch.start("Comparing", work, self._finish, lambda error: self._finish(str(error)))

    def use(self, row: Row) -> None:
        """It takes over the chosen model's canvas, and that model stays in the list.

        A model that failed comes with its remedy.
        """
        document = self._editor.document
        models = document.models
        if row.fix:
            row = replace(row, recipe=row.recipe.changed(**row.fix.changes))
        elif self.board and any(e.tuned and e.name == row.name for e in self.board.entrants):
            self._scores.note_tuned(row.recipe.learner)
        try:
            if same := [entry.id for entry in models if entry.recipe == row.recipe]:
                models = models.choosing(same[0])
            else:
                models = models.adding(row.recipe).showing(models.chosen, False)
            self._editor.edit(document.with_models(models), f"use {row.name}")
        except SVMStudioError as error:
            self._events.report(error)

    def _finish(self, outcome: Leaderboard | str) -> None:
        self._outcome = outcome
        self._events.emit(Change.PROGRESS)

    @property
    def _found(self) -> Leaderboard | str | None:
        is_open = self._editor.document.source is self._compared.source
        return self._outcome or self.batch.partial if is_open else None

    @property
    def _has_same_rows(self) -> bool:
        now, then = self._editor.document, self._compared
        return now.dataset is then.dataset and now.validation == then.validation

    def _stop_if_other_rows(self) -> None:
        if self._editor.document.source is not self._compared.source:
            self.batch.cancel()
