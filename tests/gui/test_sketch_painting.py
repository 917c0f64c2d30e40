import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from svmstudio.gui.canvas.sketch_painting import ABOVE, BENEATH, paint_shapes
from svmstudio.gui.widgets.theme import LIGHT
from svmstudio.session.aids.sketch import Area, Dots, Halos, Label, Lines, Segments

NOTHING = np.empty((0, 2))
SQUARE = np.array([[10.0, 10], [40, 10], [40, 40], [10, 40]])


def painted(*shapes):
    image = QImage(50, 50, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        paint_shapes(painter, shapes, BENEATH + ABOVE, np.asarray, QRectF(image.rect()), LIGHT)
    return image


@pytest.mark.parametrize(
    "shape",
    [
        Area(()),
        Area((NOTHING,)),
        Area((NOTHING,), hatched=True),
        Lines((NOTHING,)),
        Segments(NOTHING, NOTHING, arrows="both"),
        Dots(NOTHING, 3.0),
        Halos(NOTHING, np.empty(0)),
    ],
)
def test_a_shape_that_the_view_cut_to_nothing_leaves_no_mark(qapp, shape):
    assert painted(shape) == painted()


@pytest.mark.parametrize("hatched", [False, True])
def test_an_empty_outline_leaves_the_others_as_they_are(qapp, hatched):
    alone = painted(Area((SQUARE,), hatched=hatched))
    assert painted(Area((NOTHING, SQUARE), hatched=hatched)) == alone != painted()


def test_a_label_on_the_very_edge_is_drawn(qapp):
    assert painted(Label((25, -1e-9), "f")) != painted()
    assert painted(Label((25, -5), "f")) == painted()
