"""Lines and planes as formulas. The hard margin here is f = 1.6x₁ + 1.2x₂ − 12."""

from kit import drawing, number, step, task

from svmstudio.aids.derivation.offers import points_in_space
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.lift.settings import LiftChoices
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
LEFT = [(1.2, 2.4), (2.0, 4.6), (3.4, 3.4), (4.2, 5.4), (6.0, 4.6), (7.6, 5.6)]
RIGHT = [(2.6, 0.7), (4.2, 1.6), (6.2, 0.9), (6.6, 2.8), (8.4, 2.0), (9.0, 4.0)]
CHOSEN = [len(A)]
RANGES = (0.0, 10.0), (0.0, 6.2)


def lesson() -> Lesson:
    # No point is bound at this C, and unlike a hard margin it has a fit wherever one is dragged.
    points = drawing(A, B, kernel="linear", C=100.0)
    askew = OwnLine(((4.6, 0.8), (6.1, 4.7)), scored=False)
    parting = OwnLine(((6.0, 2.0), (3.3, 5.6)), scored=False)
    space = points_in_space()
    steps = (
        step(
            "Each point is an example",
            "Think of each point as a fruit, with its width $x_1$ across and its height $x_2$ up. "
            "The marker gives its class, A or B. A support vector machine (SVM) learns from such "
            "examples a rule that tells the class of a new one.",
            "Add examples of your own: choose A or B at the top, then click among that class.",
            points,
            controls="tools",
            hidden=("shading", "boundary", "margins", "support", "errors"),
            ranges=RANGES,
            demo="click (2, 2); click (2.9, 3.7)",
        ),
        step(
            "A line makes a rule",
            "The simplest rule is a line: call one side A and the other B. This one gets the 3 "
            "marked points wrong.",
            "Drag the two round handles on the line until no point is on the wrong side.",
            points,
            own_line=askew,
            ranges=RANGES,
            notes="Let the room call out which handle to move, and which way.",
            demo="drag (4.6, 0.8) (6.8, 0.8); drag (6.1, 4.7) (4, 4.7)",
        ),
        step(
            "The sign of f gives the class",
            r"The formula under the picture gives each place $\mathbf{x}$ a score, "
            r"$f(\mathbf{x})$. It is 0 on the line, positive on B’s side and negative on A’s. "
            "Write $y = {+1}$ for B and $y = {-1}$ for A: a point is on its own side when "
            "$y f > 0$.",
            "Press Swap sides. The line stays, but every sign flips and all 16 points are wrong.",
            points,
            own_line=parting,
            ranges=RANGES,
            demo="press Swap sides",
        ),
        step(
            "Turning and shifting the line",
            r"Every line has the form $$f(\mathbf{x}) = \coef_1 x_1 + \coef_2 x_2 + \b$$ Here "
            r"$\b = {-6}$ and $\w = (0.8, 0.6)$. Drawn as an arrow, $\w$ stands at right angles to "
            "the line and points to where $f$ grows.",
            r"Drag the line itself: only $\b$ changes. Then drag a handle, and $\w$ turns with "
            "the line.",
            points,
            own_line=parting,
            ranges=RANGES,
            demo="drag (5.4, 2.8) (6.2, 2.8)",
        ),
        step(
            "f measures distance",
            r"The length of $\w$ is $$\|\w\| = \sqrt{\coef_1^2 + \coef_2^2}$$ Here it is 1, and "
            "then $f$ is the distance from the line, with a sign for the side. The selected "
            r"point, at (7, 4), has $$f = 0.8 \cdot 7 + 0.6 \cdot 4 - 6 = 2$$",
            "Drag the selected point across the line. Its distance falls to 0, then turns "
            "negative.",
            points,
            own_line=parting,
            selection=CHOSEN,
            ranges=RANGES,
            demo="drag selected (5.4, 2.8) (4.4, 2.4)",
        ),
        step(
            "One line has many formulas",
            "This is the SVM’s own formula for the same line, with every number doubled. Now "
            r"$\|\w\| = 2$ and the selected point has $f = 4$, yet it is no further away. Its "
            r"distance is $f/\|\w\| = 2$.",
            "Move the cursor over the picture and read the bottom bar: the distance is always "
            "half of $f$.",
            points,
            controls="readout",
            hidden=("margins", "support", "errors"),
            selection=CHOSEN,
            ranges=RANGES,
            page="Points",
            points=PointsChoices("function"),
            notes="The next lesson uses this freedom: of all the formulas for a line, it picks the "
            "one that gives the nearest points $f = {\\pm 1}$.",
        ),
        step(
            "How far from the line?",
            r"The line is still $$1.6 x_1 + 1.2 x_2 - 12 = 0$$",
            "",
            points,
            hidden=("margins", "support", "errors"),
            ranges=RANGES,
            exercise=number(
                "How far is the place (10, 10) from it?",
                8,
                0.05,
                hint=r"Work out $f$ there, and divide it by $\|\w\|$.",
                explanation=r"$f = 16$ and $\|\w\| = 2$, so the distance is 8.",
            ),
        ),
        step(
            "Three measurements need a plane",
            "Give each fruit a third measurement, $x_3$. The formula gains one term, and $f = 0$ "
            "is now a plane, with a class on each side. With any number of measurements it is "
            "called a **hyperplane**.",
            "Drag the picture to turn it, and press Edge on: the plane is a line again. Then lower "
            "the selected point with the Height slider, and the plane gives way.",
            space,
            hidden=("margins", "support"),
            selection=[7],
            page="Derivation",
            enlarged=True,
            derivation=DerivationChoices("plane"),
            lift=LiftChoices(turn=25.0, tilt=22.0),
            notes="Turn it to look from above: no line parts the classes in $x_1$ and $x_2$ "
            "alone. Beyond three dimensions only the picture fails, not the formula.",
            demo="drag (0.5, 0.5) (0.7, 0.5) in View in three dimensions; press Edge on",
        ),
        step(
            "Part the classes",
            "Here are new points, and a line that gets several of them wrong.",
            "",
            drawing(LEFT, RIGHT, kernel="linear", C=100.0),
            own_line=OwnLine(((5.0, 1.0), (5.0, 5.0)), scored=False),
            ranges=RANGES,
            exercise=task(
                "Place the line so that every point is on its own side.",
                "own_line.errors == 0",
                hint="The gap runs from the lower left to the upper right. If every point is "
                "wrong, swap the sides.",
                explanation="Now $y f > 0$ for every point.",
            ),
        ),
        step(
            "Many lines get all points right",
            "This line makes no mistake, but it almost touches the selected point. A new "
            "example just beside that one could land on the wrong side. The next lesson finds the "
            "line that keeps furthest away.",
            "Drag the selected point a little to the left, and it is wrong. Then find a safer "
            "line.",
            points,
            own_line=OwnLine(((6.4, 0.6), (4.6, 5.4)), scored=False),
            selection=[len(A) + 1],
            ranges=RANGES,
            demo="drag selected (5.1, 3.5)",
        ),
    )
    return Lesson("Hyperplanes and distance", steps)
