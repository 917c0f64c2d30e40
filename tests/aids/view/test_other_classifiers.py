"""The aids with a model that is no SVM."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QPushButton
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from svmstudio.aids.play.settings import Play
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.declaration import declared_aids
from svmstudio.session.aids.sketch import Lines, Wash
from svmstudio.session.document import from_sample

OF_THE_SVM = ("slack", "normal", "alpha", "machines", "contributions")
OF_ANY = ("hulls", "probability", "bayes", "without", "folds")
QUICK = {"forest": {"n_estimators": 5}, "boosting": {"max_iter": 5}, "mlp": {"max_iter": 20}}


def use(user, name, **settings):
    user.workspace.editor.edit_recipe({"learner": LEARNERS[name](**settings)}, "change the model")
    return user.settle()


def switch(user, *names):
    for name in names:
        user.window.teach.actions[name].trigger()
    user.settle()


def clouds(user, **options):
    user.workspace.editor.open(from_sample(Sample("overlapping", size=60, **options)))
    user.settle()
    return user.points, user.workspace.editor.dataset.labels


def test_the_svms_overlays_and_steps_leave_the_canvas_and_come_back(user):
    actions, aids = user.window.teach.actions, user.workspace.aids
    switch(user, "slack", "alpha", "play_smo")
    assert set(aids.sketches) == {"slack", "alpha", "smo"}
    use(user, "knn")
    overlays, player = (user.window.aids.strips[name] for name in ("Overlays", "Play"))
    assert not aids.sketches
    assert overlays.notes["slack"] == "“Slack” needs the SVM as the model."
    assert player.note.text() == "“Step through SMO” needs the SVM as the model."
    gone = {name for name, action in actions.items() if not action.isVisible()}
    assert gone == {"normal", "machines", "contributions", "play_C", "play_gamma", "runaway"}
    assert player.offer.isVisible()
    user.press(overlays.offer)
    user.settle()
    assert set(aids.sketches) == {"slack", "alpha", "smo"}
    assert [name for name, action in actions.items() if not action.isVisible()] == ["runaway"]
    assert not overlays.offer.isVisible()
    assert not player.offer.isVisible()


def test_every_view_of_every_page_steps_aside_and_comes_back(user):
    work, drawer = user.workspace, user.window.drawer
    pages = [aid for aid in declared_aids() if aid.title in drawer.commands and not aid.keys]
    for aid in pages:
        for name in aid.views or [None]:
            work.aids.choose(page=aid.title)
            if name:
                work.aids.adjust(aid.settings, view=name)
            user.settle()
            page, drawn = drawer.page(aid.title), set(work.aids.sketches)
            use(user, "knn")
            assert not page.view.isVisible()
            assert not work.aids.sketches
            said = [label.text() for label in page.findChildren(QLabel) if label.isVisible()]
            assert said == [f"“{aid.title}” needs the SVM as the model."]
            offered = [title for title, each in drawer.commands.items() if each.isVisible()]
            assert offered == ["Compare", "Tune", "Evaluate", "Rows", "Why", aid.title]
            (offer,) = (button for button in page.findChildren(QPushButton) if button.isVisible())
            user.press(offer)
            user.settle()
            assert page.view.isVisible()
            assert set(work.aids.sketches) == drawn
            assert work.events.failure is None


def test_the_overlays_for_any_model_draw_for_all_ten(user):
    clouds(user)
    user.workspace.editor.select(np.array([3]))
    switch(user, *OF_ANY, *OF_THE_SVM)
    for name in LEARNERS.keys() - {"svm"}:
        fit = use(user, name, **QUICK.get(name, {}))
        user.workspace.aids.pin(user.workspace.editor.document)
        user.settle()
        assert set(user.workspace.aids.sketches) == {*OF_ANY, "pinned"}, name
        assert fit.recipe.learner.title in user.window.aids.strips["Overlays"].notes["pinned"]


def test_beside_nearest_neighbours_the_overlays_agree_with_scikit_learn(user):
    X, y = clouds(user)
    work = user.workspace
    switch(user, "pin", "probability", "folds", "without")
    use(user, "knn", n_neighbors=7)
    work.editor.select(np.array([3]))
    user.settle()
    drawn, knn = user.window.aids.strips["Overlays"].overlaying.drawn, KNeighborsClassifier(7)

    (pinned,) = (shape for shape in drawn("pinned").shapes if isinstance(shape, Lines))
    assert pinned.title == "pinned: SVM, RBF, C = 1, γ = 1"
    f = SVC(gamma=1).fit(X, y).decision_function(np.concatenate(pinned.lines))
    assert f == pytest.approx(0, abs=0.02)

    folds = StratifiedKFold(5, shuffle=True, random_state=work.editor.validation.seed)
    scores = cross_val_score(knn, X, y, cv=folds, scoring="balanced_accuracy")
    assert drawn("folds").numbers["mean"] == pytest.approx(scores.mean())

    fewer = knn.fit(np.delete(X, 3, axis=0), np.delete(y, 3)).predict_proba(X)
    change = np.abs(np.diff(fewer - knn.fit(X, y).predict_proba(X))).max()
    assert drawn("without").numbers["change"] == pytest.approx(change)

    (wash,) = (shape for shape in drawn("probability").shapes if isinstance(shape, Wash))
    rows, columns = wash.opacity.shape
    grid = np.meshgrid(np.linspace(*wash.viewport.x, columns), np.linspace(*wash.viewport.y, rows))
    shown = 0.5 + np.where(wash.choice, wash.opacity, -wash.opacity) / (2 * wash.ramp[-1][1])
    assert shown.ravel() == pytest.approx(knn.predict_proba(np.dstack(grid).reshape(-1, 2))[:, 1])


def test_your_own_line_counts_its_errors_against_the_models(user):
    X, y = clouds(user)
    use(user, "knn")
    switch(user, "own_line")
    strip = user.window.aids.strips["Own line"]
    strip.scoring.place(np.array([[0.0, -1.0], [0.0, 1.0]]))
    user.settle()
    assert strip.own.text() == f"Wrong side: {((X[:, 0] > 0) != y).sum()} of 60 points"
    assert strip.best.text() == "Nearest neighbours: ?"
    user.press(strip.reveal)
    user.settle()
    wrong = (KNeighborsClassifier().fit(X, y).predict(X) != y).sum()
    assert strip.best.text() == f"Nearest neighbours: {wrong} wrong"
    assert user.canvas.layers.shows("boundary")


def test_any_slider_can_be_swept_as_one_step_of_undo(user):
    work = user.workspace
    use(user, "knn")
    switch(user, "play_setting")
    strip, before = user.window.aids.strips["Play"], work.editor.document
    assert strip.caption.text() == "Neighbours = 5"
    user.type(strip.stop, "4")
    user.settle()
    assert strip.playing.sweeping.values == [1, 2, 3, 4]
    user.press(strip.play)
    user.wait(lambda: not strip.is_playing)
    assert user.settle().recipe.learner.n_neighbors == 4
    work.editor.undo()
    assert work.editor.document == before
    user.type(strip.start, "-3")
    assert "n_neighbors must be a whole number from 1" in strip.note.text()
    user.choose(strip.subject, "Distance power")
    user.settle()
    assert strip.playing.sweeping.ends == (1, 4)


def test_every_frame_of_every_sweep_is_a_value_that_the_model_takes(user):
    work = user.workspace
    work.editor.edit_data(work.editor.dataset.take(np.arange(0)), "clear")  # Nothing is fitted.
    work.aids.choose(play=Play("setting"))
    for name in LEARNERS.keys() - {"svm"}:
        use(user, name)
        sweeping = user.window.aids.strips["Play"].playing.sweeping
        for subject in sweeping.subjects:
            work.aids.choose(play=Play(subject))
            user.settle()
            assert sweeping.last > 2, subject
            for value in sweeping.values:
                work.editor.recipe.changed(**{subject: value})
            for position in (0, 2, sweeping.last):
                sweeping.go(position)
                assert sweeping.position == position, subject
