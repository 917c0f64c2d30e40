"""The hard margin: by hand, as a formula, between the hulls, and where there is none."""

from kit import step
from parted import RANGES, A, B, parted

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

NARROW = (6.6, 0.7), (4.6, 5.3)
EXTRA = [len(A) + len(B)]


def lesson() -> Lesson:
    points = parted()
    steps = (
        step(
            "Leave room on both sides",
            "Widen a line into a band, equally on both sides, until it touches a point. That "
            "empty band is the line’s margin. The wider it is, the further a point can stray "
            "before it lands on the wrong side.",
            "Drag the handles and the line to widen the margin. Can you pass 1.4?",
            points,
            own_line=OwnLine(NARROW),
            ranges=RANGES,
        ),
        step(
            "One line has the most room",
            "The SVM chooses the line with the widest margin, here 1.6. Its dashed edges touch "
            "both classes, at three points. Any turn or shift would bring it closer to one of "
            "them.",
            "Lay your line on the best one. Your width comes close to 1.6, but never passes it.",
            points,
            own_line=OwnLine(NARROW, revealed=True),
            ranges=RANGES,
        ),
        step(
            "The margin is 2/‖w‖ wide",
            "The SVM scales its score f so that the dashed edges are f = −1 and f = +1. Distance "
            "is f/‖w‖, where ‖w‖ is the length of the arrow w. So each edge is M = 1/‖w‖ from the "
            "line, and the width is 2/1.25 = 1.6.",
            "Drag the ringed B point towards the line. The margin narrows and w grows.",
            points,
            overlays=["normal"],
            hidden=["errors"],
            ranges=RANGES,
        ),
        step(
            "Widest means shortest w",
            "So the SVM makes ½‖w‖² as small as it can. The condition y·f ≥ 1, with y = −1 for A "
            "and +1 for B, keeps every point on its own side and out of the band. This is the "
            "hard margin. ⟨w, x⟩ is short for w₁x₁ + w₂x₂.",
            "Drag the ringed B point away from the line. The margin widens and ½‖w‖² falls.",
            points,
            controls="margin_width",
            hidden=["errors"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("primal"),
        ),
        step(
            "The margin spans the gap",
            "Stretch a rubber band round each class: that is its convex hull. The shortest link "
            "between the two hulls is 1.6 long, just the margin’s width. The best line cuts that "
            "link in half, at right angles.",
            "Drag the ringed B point about. The link and the margin width stay equal.",
            points,
            controls="margin_width",
            overlays=["hulls"],
            hidden=["shading", "errors"],
            ranges=RANGES,
        ),
        step(
            "Sometimes no line will do",
            "One new B point makes the hulls overlap. A line that parts the classes must part "
            "their hulls too, but the hatched places lie in both. So there is no hard margin, and "
            "no line is drawn.",
            "Drag the selected point to the right. The line returns as soon as the hulls part.",
            parted([(2.8, 2.1)]),
            controls="status",
            overlays=["hulls"],
            hidden=["shading"],
            selection=EXTRA,
            ranges=RANGES,
        ),
        step(
            "Twins cannot be parted",
            "Under the selected B lies an A with the very same measurements. No boundary of any "
            "shape can put one place on two sides. The hard margin is at the mercy of single "
            "points: the next lesson shows which ones.",
            "Press Delete to remove the selected twin. The margin of 1.6 is back.",
            parted([A[-1]]),
            controls="status margin_width notices",
            selection=EXTRA,
            ranges=RANGES,
        ),
    )
    return Lesson("The widest margin", steps)
