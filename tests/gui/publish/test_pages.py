"""Published pages in Chromium, against scikit-learn's fits of the same points."""

import base64
import csv
import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from contourpy import contour_generator
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from svmstudio.cli import main
from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.read.files import read_file
from svmstudio.data.table.dataset import Dataset
from svmstudio.gui.shell.publish.pages import web_page
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.aids.settings import Aids
from svmstudio.session.document import DRAWING_RECIPE, Document, Source, from_table
from svmstudio.session.geometry.view import Look
from svmstudio.session.lessons.authoring import as_step
from svmstudio.session.project.exercise import ChoiceExercise, NumberExercise
from svmstudio.session.project.file import write_project
from svmstudio.session.project.snapshot import Lesson, Snapshot, Step

X = np.random.default_rng(3).uniform(0, 5, (24, 2)).round(2)
Y = (X[:, 1] > 2.5 + np.sin(2 * X[:, 0])).astype(int)
MARKUP = "</script><img src=x onerror=alert(1)>$title"
ONLY_THE_BOUNDARY = Look(frozenset({"margins", "support", "errors"}))
DRAWING = Document(
    Dataset.from_points(X, Y, ["A", MARKUP]), DRAWING_RECIPE.changed(gamma=0.5), Source("Drawing")
)


def step(title, attempt="", controls="", document=DRAWING, page=None, **more):
    state = Snapshot(document, look=ONLY_THE_BOUNDARY, aids=Aids(page=page), selection=(0,))
    text = more.pop("text", "")
    return Step(title, text, attempt, frozenset(controls.split()), as_step(state), **more)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    knn = DRAWING.with_learner(LEARNERS["knn"]).recipe.changed(n_neighbors=3, scale="none")
    choice = ChoiceExercise(
        prompt="Which?", options=("$x^2$", "No"), answer="No", explanation="So."
    )
    number = NumberExercise(prompt="How many?", answer=1.6, tolerance=0.05, hint="Under 2.")
    steps = (
        step("Slide", "Set C to 30.", "C support_vectors", notes="For the speaker", text=MARKUP),
        step("Drag", demo="drag selected (4, 1); press Delete", exercise=choice, markdown=True),
        step(MARKUP, document=DRAWING.side_by_side([DRAWING.recipe, knn]), exercise=number),
        step("Points", controls="loss", page="Points", text=f"**Bold** {MARKUP}", markdown=True),
    )
    path = tmp_path_factory.mktemp("page") / "lesson.html"
    path.write_bytes(web_page(Lesson(MARKUP, steps), Task()))
    return path


def svc(points=X, labels=Y, C=1.0):
    return SVC(C=C, gamma=0.5, tol=1e-8).fit(points, labels)


def assert_draws(reader, f, number=0):
    """Each drawn pixel is near the true boundary, and all of that is near a drawn pixel."""
    (_, pixel), drawn = reader.axes(number), reader.dark_places(number)
    ranges = json.loads(reader.canvas(number).get_attribute("data-axes"))["ranges"]
    xs, ys = (np.linspace(*each, 400) for each in ranges)
    values = f(np.column_stack([grid.ravel() for grid in np.meshgrid(xs, ys)])).reshape(400, 400)
    true = np.concatenate(contour_generator(xs, ys, values).lines(0)) / pixel
    assert KDTree(true).query(drawn / pixel)[0].max() < 3.5
    # It passes beneath the points.
    assert np.quantile(KDTree(drawn / pixel).query(true)[0], 0.8) < 2


def f_read(reader):
    return float(re.search(r"f = (\S+)", reader.text(".readout"))[1].replace("−", "-"))


def all_text(path):
    """With the packed steps unpacked."""
    text = path.read_text(encoding="utf-8")
    packed = re.findall('class="step">([^<]*)<', text)
    return text + "".join(zlib.decompress(base64.b64decode(each)).decode() for each in packed)


def test_the_boundary_and_the_results_follow_the_slider(reader, page):
    reader.open(page)
    for cost in (1, 30, 1000):
        reader.slide("Cost", str(cost))
        assert_draws(reader, svc(C=cost).decision_function)
        assert f"Support vectors {svc(C=cost).n_support_.sum()}" in reader.text("#panels")


def test_f_is_read_by_mouse_finger_and_keyboard(reader, page):
    reader.open(page)
    for point in (
        lambda: reader.page.mouse.move(*reader.pixel((0.2, 0.3))),
        lambda: reader.page.touchscreen.tap(*reader.pixel((5.3, 4.9))),
        lambda: reader.canvas().press("ArrowRight"),
    ):
        before = reader.text(".readout")
        point()
        assert reader.text(".readout") != before
        place = re.findall(r"x\S = ([−\d.]+)", reader.text(".readout"))
        place = [float(number.replace("−", "-")) for number in place]
        assert f_read(reader) == pytest.approx(svc().decision_function([place])[0], abs=0.007)
    reader.page.mouse.move(*reader.pixel(X[5]))
    assert f_read(reader) == pytest.approx(svc().decision_function(X[5:6])[0], abs=0.007)


def test_layers_switch_and_reset(reader, page):
    reader.open(page)
    assert "margin" not in reader.text("#key")
    reader.page.get_by_text("Layers").click()
    reader.page.get_by_label("Boundary").uncheck()
    assert len(reader.dark_places()) == 0
    reader.page.get_by_label("Margins").check()
    assert "margin" in reader.text("#key")
    reader.page.get_by_role("button", name="Reset").click()
    assert_draws(reader, svc().decision_function)


def test_a_recorded_drag_is_real_fits_and_can_be_played_or_followed(reader, page):
    reader.open(page, 2)
    assert "does more" in reader.text("#demo")
    reader.page.mouse.move(*reader.pixel(X[0]))
    reader.page.mouse.down()
    reader.page.mouse.move(*reader.pixel((4, 1)), steps=4)
    reader.page.mouse.up()
    assert_draws(reader, svc(np.vstack([(4, 1), X[1:]])).decision_function)
    reader.page.get_by_role("button", name="Play").click()
    reader.page.locator("[aria-valuetext^='Pressed Delete']").wait_for()
    assert_draws(reader, svc(X[1:], Y[1:]).decision_function)


def test_models_stand_side_by_side(reader, page):
    reader.open(page, 3)
    assert_draws(reader, svc().decision_function, 0)
    votes = KNeighborsClassifier(3).fit(X, Y)
    assert_draws(reader, lambda places: votes.predict(places) - 0.5, 1)


def test_questions_are_checked(reader, page):
    def verdict():
        reader.page.get_by_role("button", name="Check").press("Enter")
        return reader.text("#exercise [role=status]")

    reader.open(page, 2)
    for place, said in enumerate(("Not yet.", "Right. So.")):
        reader.page.get_by_role("radio").nth(place).check()
        assert verdict() == said
    reader.page.get_by_role("button", name="Next").press("ArrowRight")
    reader.wait_for_step(3)
    for typed, said in (("", "Type a"), ("1.66", "Not yet"), ("1,65", "Right")):
        reader.page.get_by_label("Your answer").clear()
        reader.page.get_by_label("Your answer").press_sequentially(typed)
        assert verdict().startswith(said)


def test_an_open_page_follows_the_controls(reader, page):
    reader.open(page, 4)
    before = reader.text("#page table")
    row = reader.page.locator("#page tr", has=reader.page.locator("text='3'")).first
    assert float(row.locator("td").nth(-3).inner_text()) == pytest.approx(
        (2 * Y[2] - 1) * svc().decision_function(X)[2], abs=0.003
    )
    reader.page.get_by_label("Loss").select_option("Squared hinge")
    assert reader.text("#page table") != before


def test_text_stays_text_and_notes_stay_out(reader, page):
    reader.open(page)
    assert reader.page.title() == reader.text("h1") == reader.text("#text") == MARKUP
    assert MARKUP[:12] in reader.text("#key")
    reader.open(page, 3)
    assert reader.text("#title") == MARKUP
    reader.open(page, 4)
    assert (reader.text("#text strong"), reader.text("#text")) == ("Bold", f"Bold {MARKUP}")
    assert reader.page.locator("img").count() == 0
    assert "For the speaker" not in all_text(page)
    assert "default-src 'none'" in page.read_text(encoding="utf-8")


def test_it_works_in_a_sandboxed_frame_at_phone_width_in_the_dark(reader, page):
    course = page.with_name("course.html")
    frame = f'<iframe src="{page.name}" sandbox="allow-scripts" width="340" height="640"></iframe>'
    course.write_text(frame)
    reader.page.emulate_media(color_scheme="dark")
    reader.page.goto(course.as_uri())
    reader.frame = reader.page.frame_locator("iframe")
    body = reader.frame.locator("body")
    for number in (1, 2, 3, 4):
        reader.wait_for_step(number)
        assert body.evaluate("body => body.scrollWidth <= innerWidth")
        reader.frame.get_by_role("button", name="Next").press("Enter")
    paper = "body => getComputedStyle(body).backgroundColor"
    assert body.evaluate(paper) == "rgb(21, 24, 29)"
    reader.frame.get_by_role("button", name="light and dark").click()
    assert body.evaluate(paper) == "rgb(255, 255, 255)"


def test_a_table_is_announced_and_its_unused_columns_stay_out(reader, tmp_path, capsys):
    rows = [[f"Person{n}", 7770000 + n * 37 % 24, *X[n], X[n].sum(), "uv"[Y[n]]] for n in range(24)]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["surname", "salary", "a", "b", "c", "class"], *rows])
    document = from_table(read_file(tmp_path / "t.csv"), "t.csv").with_learner(LEARNERS["lda"])
    document = replace(document, recipe=document.recipe.changed(features=("a", "b", "c")))
    document = replace(document, validation=replace(document.validation, folds=2))  # for speed
    write_project(tmp_path / "t.svmstudio", Snapshot(document, aids=Aids(page="Rows")))
    path = tmp_path / "t.html"
    assert main(["publish", str(tmp_path / "t.svmstudio"), "-o", str(path)]) == 0
    assert re.search("24 rows of 't.csv'.*'a', 'b', 'c'", capsys.readouterr().err)
    assert not re.search(r"surname|salary|Person\d|\b7,?770,?0\d\d\b", all_text(path))
    reader.open(path)
    reader.canvas().press("ArrowUp")
    assert "P(v)" in reader.text(".readout")


def test_a_demo_that_names_nothing_is_refused():
    with pytest.raises(SVMStudioError, match=r"Step 2 .* names 'Nothing'"):
        web_page(Lesson("", (step(""), step("", demo="press Nothing"))), Task())
