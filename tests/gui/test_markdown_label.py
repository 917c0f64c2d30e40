"""Mathematics in a label sits on the baseline, and follows the type around it."""

import threading

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPalette

from svmstudio.gui.runtime.bridge import bridge
from svmstudio.gui.widgets import markdown_page
from svmstudio.gui.widgets.markdown_label import MarkdownLabel
from svmstudio.session.events import Events


@pytest.fixture
def show(qtbot):
    events = Events(bridge().post)
    label = MarkdownLabel(events)
    qtbot.addWidget(label)
    label.resize(400, 200)
    label.show()

    def show(text, ahead=(), pixels=20, ink="black"):
        font = label.font()
        font.setPixelSize(pixels)
        label.setFont(font)
        palette = QPalette(QColor("white"))
        palette.setColor(QPalette.ColorRole.WindowText, QColor(ink))
        label.setPalette(palette)
        label.set_source(text, ahead)
        qtbot.waitUntil(lambda: not events.busy, timeout=60_000)
        assert events.failure is None
        return label

    yield show
    events.close(60)


def pixels_of(label):
    image = label.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def feet(label):
    """The lowest row of ink in each run of columns that have some."""
    ink = pixels_of(label).max(axis=2) < 150
    columns = np.flatnonzero(ink.any(axis=0))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 3) + 1)
    return [np.flatnonzero(ink[:, run].any(axis=1))[-1] for run in runs]


@pytest.mark.parametrize("pixels", [13, 16, 23, 40])
@pytest.mark.parametrize("rest", ["", "y", r"\frac{1}{y_j}", "2^{2^2}"])
def test_a_formula_sits_on_the_baseline(show, pixels, rest):
    text, formula, *_ = feet(show(rf"L $\mathbf{{L}} \quad {rest}{{}}$", pixels=pixels))
    assert formula == text


def test_it_takes_the_colour_and_size_of_the_text(show):
    small = (pixels_of(show("$x$", pixels=20)).max(axis=2) < 150).sum()
    large = (pixels_of(show("$x$", pixels=40)).max(axis=2) < 150).sum()
    assert 3 < large / small < 5
    picture = pixels_of(show("$x$", pixels=40, ink="red"))
    assert picture[..., 0].min() > 250
    assert picture[..., 1].min() < 10


def test_a_wide_formula_is_shrunk_to_fit(show):
    label = show("$$" + "x+" * 30 + r"\quad\mathbf{L}$$")
    columns = np.flatnonzero((pixels_of(label).max(axis=2) < 200).any(axis=0))
    assert 370 < columns[-1] - columns[0] < 398


def test_texts_ahead_show_at_once_and_none_is_set_on_this_thread(show, monkeypatch):
    threads, render = set(), markdown_page.render

    def noted(*arguments):
        threads.add(threading.current_thread())
        return render(*arguments)

    monkeypatch.setattr(markdown_page, "render", noted)
    label = show("One $a$", ahead=["Two $b^2$."])
    assert label.words == "One a"
    label.set_source("Two $b^2$.")
    assert label.words == "Two b^2."
    assert threads
    assert threading.current_thread() not in threads


def test_a_formula_is_drawn_at_the_screens_own_resolution(qapp):
    def half_inked(ratio):
        look = markdown_page.Look(qapp.font().family(), 20, ratio, "black", "libsvm", 400)
        (picture,) = markdown_page.make_page("$x^2$", look).pictures
        assert picture.devicePixelRatio() == ratio
        alpha = np.array(picture.constBits()).reshape(-1, 4)[:, 3]
        return ((alpha > 40) & (alpha < 215)).sum() / (alpha > 40).sum()

    assert half_inked(3) < 0.6 * half_inked(1)


def test_old_words_go_at_once_except_while_typing(show):
    label = show("One $a$")
    label.set_source("One $a$ and", typing=True)
    assert label.words == "One a"
    label.set_source("Two $b$")
    assert label.words == ""
    assert show("Two $b$").words == "Two b"
