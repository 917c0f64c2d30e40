from svmstudio.aids.draw_again.settings import DrawAgain
from svmstudio.data.samples.shapes import Sample
from svmstudio.gui.figures.formats import Page
from svmstudio.gui.shell.headless import plot
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import from_sample
from svmstudio.session.project.snapshot import Snapshot


def test_the_strip_draws_again_and_reads_the_curve(user):
    for name in ("draw_again", "learning_curve"):
        user.window.teach.actions[name].trigger()
    user.settle()
    user.settle()  # The strip has made the canvas lower.
    strip = user.window.aids.strips["Bias and variance"]
    first = user.workspace.aids.shapes[0].lines[0]
    assert strip.note.text().startswith("25 fits on fresh samples.")
    assert strip.verdict.text().startswith("More rows")
    assert strip.chart.validation.getData()[0][-1] == 144
    user.press(strip.again)
    user.settle()
    assert user.workspace.aids.shapes[0].lines[0].sum() != first.sum()
    user.window.teach.actions["draw_again"].trigger()
    assert not user.workspace.aids.shapes


def test_a_figure_with_no_window_has_the_boundaries(qapp):
    aids = Aids(draw_again=DrawAgain(boundaries=True))
    snapshot = Snapshot(from_sample(Sample("blobs", size=60)), aids=aids)
    svg = plot(snapshot, Page(".svg", 800, 600, 1))[0].decode()
    assert svg.count('stroke-opacity="0.2') >= 1


def test_the_arrow_keys_on_the_chart_of_a_drawing_change_another_classifiers_setting(user):
    editor, aids = user.workspace.editor, user.workspace.aids
    editor.open(from_sample(Sample("overlapping", 16)))
    editor.choose_learner(LEARNERS["knn"])
    user.drag(user.points[0], (0.0, 0.0))
    aids.adjust(DrawAgain, boundaries=True, chart="n_neighbors")
    user.settle()
    strip = user.window.aids.strips["Bias and variance"]
    assert max(strip.following.along.result.errors) <= 16
    assert "noise and bias" in strip.errors.notes.words.body
    strip.errors.along.setFocus()
    user.keys("Right")
    assert editor.recipe.learner.n_neighbors > 5
    editor.choose_learner(LEARNERS["lda"])
    user.settle()
    assert strip.errors.isHidden()
