"""The first lesson, which assumes nothing. The hard margin here is f = 1.6x₁ + 1.2x₂ − 12."""

from kit import drawing, step

from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

A = [
    (3.5, 4.5),
    (5.75, 1.5),
    (1.2, 3.9),
    (1.6, 1.3),
    (2.2, 5.0),
    (2.5, 2.8),
    (3.2, 0.9),
    (3.6, 2.3),
]
B = [(7.0, 4.0), (5.5, 3.5), (5.2, 5.4), (6.6, 5.3), (7.6, 2.3), (8.3, 4.9), (8.6, 1.2), (9.0, 3.3)]
CHOSEN = [len(A)]
RANGES = (0.0, 10.0), (0.0, 6.2)


def lesson() -> Lesson:
    # No point is bound at this C, and unlike a hard margin it has a fit wherever one is dragged.
    points = drawing(A, B, kernel="linear", C=100.0)
    askew = OwnLine(((4.6, 0.8), (6.1, 4.7)), scored=False)
    parting = OwnLine(((6.0, 2.0), (3.3, 5.6)), scored=False)
    steps = (
        step(
            "Each point is an example",
            "Think of each point as a fruit, with its width x₁ across and its height x₂ up. The "
            "marker gives its class, A or B. A support vector machine (SVM) learns from such "
            "examples a rule that tells the class of a new one.",
            "Add examples of your own: choose A or B at the top, then click among that class.",
            points,
            controls="tools",
            hidden=("shading", "boundary", "margins", "support", "errors"),
            ranges=RANGES,
        ),
        step(
            "A line makes a rule",
            "The simplest rule is a line: call one side A and the other B. With three "
            "measurements it would be a plane, and with any number it is called a hyperplane. "
            "This one gets the 3 marked points wrong.",
            "Drag the two round handles on the line until no point is on the wrong side.",
            points,
            own_line=askew,
            ranges=RANGES,
        ),
        step(
            "The sign of f gives the class",
            "The formula under the picture gives each place x a score, f(x). It is 0 on the line, "
            "positive on B’s side and negative on A’s. Write y = +1 for B and y = −1 for A: a "
            "point is on its own side when y·f is positive.",
            "Press Swap sides. The line stays, but every sign flips and all 16 points are wrong.",
            points,
            own_line=parting,
            ranges=RANGES,
        ),
        step(
            "w turns the line, b shifts it",
            "Every line has the form f(x) = w₁x₁ + w₂x₂ + b. Here b = −6 and w = (0.8, 0.6). "
            "Drawn as an arrow, w stands at right angles to the line and points to where f grows.",
            "Drag the line itself: only b changes. Then drag a handle, and w turns with the line.",
            points,
            own_line=parting,
            ranges=RANGES,
        ),
        step(
            "f measures distance",
            "The length of w is ‖w‖ = √(w₁² + w₂²). Here it is 1, and then f is the distance from "
            "the line, with a sign for the side. The selected point, ringed at (7, 4), has f = "
            "0.8·7 + 0.6·4 − 6 = 2.",
            "Drag the selected point across the line. Its distance falls to 0, then turns "
            "negative.",
            points,
            own_line=parting,
            selection=CHOSEN,
            ranges=RANGES,
        ),
        step(
            "Distance is f divided by ‖w‖",
            "This is the SVM’s own formula for the same line, with every number doubled. Now ‖w‖ "
            "= 2 and the selected point has f = 4, yet it is no further away. Its distance is "
            "f/‖w‖ = 2.",
            "Move the cursor over the picture and read the bottom bar: the distance is always "
            "half of f.",
            points,
            controls="readout",
            hidden=("margins", "support", "errors"),
            selection=CHOSEN,
            ranges=RANGES,
            page="Points",
            points=PointsChoices("function"),
        ),
        step(
            "Many lines get all points right",
            "This line makes no mistake either, but it almost touches the selected point. A new "
            "example just beside that one could land on the wrong side. The next lesson finds the "
            "line that keeps furthest away.",
            "Drag the selected point a little to the left, and it is wrong. Then find a safer "
            "line.",
            points,
            own_line=OwnLine(((6.4, 0.6), (4.6, 5.4)), scored=False),
            selection=[len(A) + 1],
            ranges=RANGES,
        ),
    )
    return Lesson("Hyperplanes and distance", steps)
