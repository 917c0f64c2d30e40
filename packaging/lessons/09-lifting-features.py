import math

from kit import Place, choice, drawing, step, task, with_model

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.session.project.snapshot import Lesson

RANGES = (-4.0, 4.0), (-2.6, 2.6)
BESIDE_A_PAGE = (-2.9, 2.9), (-2.6, 2.6)
LOW = (-4.0, 4.0), (-1.0, 1.0)


def ring(count: int, radius: float, wobble: float) -> list[Place]:
    polar = (
        (radius + wobble * math.sin(2.9 * i), math.tau * i / count + 0.3) for i in range(count)
    )
    return [(round(r * math.cos(angle), 2), round(r * math.sin(angle), 2)) for r, angle in polar]


def mirrored(points: list[Place], *signs: Place) -> list[Place]:
    return [(across * x, up * y) for across, up in signs for x, y in points]


def lesson() -> Lesson:
    inner, outer = (-0.9, -0.3, 0.4, 1.1), (-3.0, -2.4, -1.8, 2.2, 2.9)
    line = drawing(*([(x, 0.0) for x in xs] for xs in (inner, outer)), kernel="linear", C=10.0)
    parabola = with_model(line, kernel="features(x1, x1^2)")
    band = drawing(
        mirrored([(0.6, 0.4), (1.8, -0.3), (3.0, 0.4)], (1, 1), (-1, -1)),
        mirrored([(0.5, 1.5), (1.7, 1.8), (2.9, 1.4)], (1, 1), (-1, 1), (-1, -1), (1, -1)),
        kernel="linear",
        C=10.0,
    )
    rings = drawing(ring(10, 0.9, 0.15), ring(10, 2.0, 0.15), kernel="linear", C=10.0)
    lifted = with_model(rings, kernel="features(x1, x2, x1^2 + x2^2)")
    valley = drawing(
        [(-1.3, 1.9), (-0.9, 0.9), (-0.5, 0.0), (0.1, -0.6), (0.0, 1.4), (0.7, 0.3), (1.2, 1.6)],
        [(-2.5, 1.5), (-2.0, 0.0), (-1.2, -1.5), (0.1, -2.1), (1.3, -1.4), (2.0, 0.0), (2.6, 1.7)],
        kernel="features(x1, x2, x1^2)",
        C=10.0,
    )
    corner = [(0.8, 0.9), (1.9, 0.7), (0.9, 1.9), (2.1, 1.8)]
    crossed = drawing(
        mirrored(corner, (-1, 1), (1, -1)),
        mirrored([(y, x) for x, y in corner], (1, 1), (-1, -1)),
        kernel="features(x1, x2, x1*x2)",
        C=10.0,
    )
    cross = drawing(
        mirrored([(1.2, 0.2), (2.4, -0.2), (0.2, 1.0), (-0.2, 2.0)], (1, 1), (-1, -1)),
        mirrored([(1.2, 1.3), (2.1, 1.0), (1.1, 2.0)], (1, 1), (-1, 1), (-1, -1), (1, -1)),
        kernel="features(x1, x2, x1^2*x2^2)",
        C=10.0,
    )
    wave = [(x / 2, round(0.3 * (x / 2) ** 3 - 0.7 * x, 2)) for x in range(-5, 6)]
    waves = drawing(
        [(x, y - 0.8) for x, y in wave],
        [(x, y + 0.8) for x, y in wave],
        kernel="poly",
        degree=2,
        coef0=1.0,
        C=10.0,
    )
    steps = (
        step(
            "One cut is not enough",
            "These points lie on a line, with A in the middle and B to both sides. A linear SVM "
            "can cut the line once at most, which must leave some points wrong. Here it does not "
            "cut at all, and calls every point B.",
            r"Push the \costC as high as it goes. The errors remain.",
            line,
            controls="C misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
        ),
        step(
            "Lift the line onto a parabola",
            "Give each point $x$ a second number, its **feature** $x^2$, as a height. The "
            "points rise onto a parabola, where one straight line parts the classes. It meets "
            "the parabola twice: two cuts of the original line.",
            "Slide from Lifted to Flat and back. Then drag the rightmost A towards B: the cut "
            "moves with it.",
            parabola,
            hidden=["support", "margins"],
            ranges=LOW,
            page="Feature space",
            lift=LiftChoices(view="line"),
            notes="Start at Flat, and ask where a straight line could go. Then lift.",
            demo="drag (1.1, 0) (1.7, 0)",
        ),
        step(
            "Defeat the parabola",
            "A straight line meets a parabola twice at most.",
            "",
            parabola,
            hidden=["support", "margins"],
            ranges=LOW,
            page="Feature space",
            lift=LiftChoices(view="line"),
            exercise=task(
                "Drag a point along the line, so that the model makes an error.",
                "training_errors >= 1",
                free="move",
                hint="Make the classes change three times or more from left to right.",
                explanation="$f$ is a quadratic in $x$, so it changes sign twice at most. More "
                "changes of class need more features, such as $x^3$.",
            ),
        ),
        step(
            "No line will do",
            "The same trouble in two dimensions: class B surrounds class A. Wherever a straight "
            "line goes, many points end up on the wrong side. The fault is the shape of the "
            "boundary, so no cost can cure it.",
            r"Push the \costC as high as it goes. The errors remain.",
            rings,
            controls="C misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
        ),
        step(
            "Give each point a height",
            "Now a feature is any number worked out from a point's coordinates $x_1$ and $x_2$. "
            "As a height, take the squared distance from the centre, $x_1^2 + x_2^2$. The "
            "points rise onto a bowl, and every B ends up above every A.",
            "Slide from Lifted to Flat and back. Drag the bowl to turn it.",
            lifted,
            hidden=["support", "margins", "boundary", "shading", "errors"],
            ranges=BESIDE_A_PAGE,
            page="Feature space",
            lift=LiftChoices(),
            demo="none",
        ),
        step(
            "A flat cut, a round boundary",
            "In three dimensions an ordinary linear SVM separates the classes with a plane, "
            "seen here edge on. The plane cuts the bowl along a curve. Back on the canvas, "
            "that curve is a circle.",
            "Press From above. The cut is the boundary on the canvas.",
            lifted,
            ranges=BESIDE_A_PAGE,
            page="Feature space",
            lift=LiftChoices(edge_on=True),
        ),
        step(
            "x₁² gives a parabola",
            r"The list of features is the **feature map**, $\Phi$. Here $\Phi(x) = (x_1, x_2, "
            "x_1^2)$, which folds the canvas into a trough. The function $f$ is still linear in "
            "the features, but $f = 0$ is a parabola in $x_1$ and $x_2$.",
            "Choose the height $x_2^2$. That fold runs the wrong way, and the plane makes errors.",
            valley,
            hidden=["support", "margins"],
            ranges=BESIDE_A_PAGE,
            page="Feature space",
            lift=LiftChoices(term="x1^2", turn=15.0),
        ),
        step(
            "A product makes a saddle",
            "Here opposite corners share a class. The product $x_1 x_2$ is positive for B and "
            "negative for A, so it lifts one class and lowers the other. A level plane passes "
            "between them.",
            "Choose the height $x_1^2 + x_2^2$. The bowl that parted the rings fails here.",
            crossed,
            hidden=["support", "margins"],
            ranges=BESIDE_A_PAGE,
            page="Feature space",
            lift=LiftChoices(term="x1*x2", turn=20.0),
            notes="This is the XOR problem. Ask for a feature before you show the picture.",
        ),
        step(
            "Each shape needs its feature",
            r"Now A lies along the axes, and B in all four corners. $\Phi(x) = (x_1, x_2, x_1^2 "
            "x_2^2)$ raises just the corners. We found each of these heights by looking at the "
            "points. With many columns, nobody can look.",
            "Choose the height $x_1 x_2$. Two corners of B sink below A, and the plane fails.",
            cross,
            hidden=["support", "margins"],
            ranges=BESIDE_A_PAGE,
            page="Feature space",
            lift=LiftChoices(term="x1^2*x2^2", turn=20.0),
        ),
        step(
            "Choose the height",
            "A is a level band, with B above and below it.",
            "",
            band,
            hidden=["support", "margins", "boundary", "shading", "errors"],
            ranges=RANGES,
            exercise=choice(
                "Which third feature lets a plane part the classes?",
                "$x_1^2$",
                "$x_2^2$",
                "$x_1 x_2$",
                "$x_1 + x_2$",
                answer=1,
                hint="Look for a number that is small for every A and large for every B.",
                explanation="$x_2^2$ grows with the distance from the band's middle, on both "
                "sides. $x_1 + x_2$ adds nothing: a plane can already use it.",
            ),
        ),
        step(
            "Or take every power",
            "Rather than guess, use all products of $x_1$ and $x_2$ up to a degree $d$, and let "
            "the SVM choose. This wave bends both ways, so the squares of degree 2 are no "
            "help: the boundary stays straight, and makes errors. The list grows fast with $d$; "
            "the next lesson avoids writing it.",
            "Raise the degree to 3. The boundary follows the wave, with no errors.",
            waves,
            controls="degree misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
        ),
    )
    return Lesson("Lifting features", steps)
