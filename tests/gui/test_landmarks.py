"""The approximate fit in the window, and the signs of a slow one."""

import threading

from svmstudio.core.errors import Fix, Notice
from svmstudio.gui.canvas.banner import Banner
from svmstudio.learners.svm.learner import SVM
from svmstudio.session import sampling
from svmstudio.session.aids.declaration import declared_aids, why_not


def test_it_is_labelled_and_the_views_of_alpha_step_aside(user, more):
    window, editor = user.window, user.workspace.editor
    user.type(window.model.controls["landmarks"], "12")
    fit = user.settle()
    assert len(fit.made_of.row_ids) == 12
    assert window.result.status.text() == "Approximate"
    assert "approximate" in user.messages
    assert "approximate" in user.workspace.slot.name
    assert user.figure("Landmarks used") == "12"
    assert not window.result.figures["Support vectors"].isVisible()
    pages = [aid for aid in declared_aids() if getattr(aid, "needs", None) is SVM]
    assert pages
    assert all("approximate" in why_not(page, editor.document) for page in pages)
    user.choose(window.model.controls["margin"], "Soft: share ν")
    assert user.settle().status == "optimal"
    assert not window.model.controls["landmarks"].isVisible()


def hold_up(monkeypatch, applies):
    """Fits of which this is true wait for the event, unless they are cancelled."""
    go_on, fit = threading.Event(), SVM.fit

    def slow(self, training, options, context):
        while applies(self, training) and not go_on.wait(0.01):
            context.task.check()
        return fit(self, training, options, context)

    monkeypatch.setattr(SVM, "fit", slow)
    return go_on


def test_a_slow_fit_offers_landmarks(user, monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, "MOST_LIVE_ROWS", 200)
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 100)
    slow = Notice("slow_fit", "It takes an hour.", fix=Fix("Approximately", {"landmarks": 20}))
    monkeypatch.setattr(SVM, "foresee", lambda svm, *_: None if svm.landmarks else slow)
    go_on = hold_up(monkeypatch, lambda svm, rows: not svm.landmarks and len(rows.labels) == 400)
    editor = user.workspace.editor
    (path := tmp_path / "large.csv").write_text(
        "a,b,class\n"
        + "".join(f"{i % 23 + i % 2 * 9},{i % 37 / 7},{'xy'[i % 2]}\n" for i in range(400))
    )
    user.workspace.opening.open_file(path)
    user.wait(lambda: "an hour" in user.messages)
    editor.apply_fix(slow.fix)
    user.wait(lambda: user.workspace.slot.up_to_date)
    assert user.workspace.slot.fit.status == "approximate"
    assert "an hour" not in user.messages
    editor.undo()
    user.wait(lambda: "an hour" in user.messages)
    go_on.set()
    assert user.settle().status == "optimal"
    assert "an hour" not in user.messages


def test_a_slow_first_fit_shows_that_it_is_at_work(user, monkeypatch):
    go_on, banner = hold_up(monkeypatch, lambda *_: True), user.canvas.findChild(Banner)
    menu = user.window.commands.samples
    next(action for action in menu.actions() if action.text() == "Moons").trigger()
    user.wait(banner.isVisible)
    assert banner.text() == "Fitting…"
    go_on.set()
    user.settle()
    assert not banner.isVisible()
