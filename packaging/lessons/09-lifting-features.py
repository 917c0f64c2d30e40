import math

from kit import Place, drawing, step, with_model

from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.session.project.snapshot import Lesson

RANGES = (-4.0, 4.0), (-2.6, 2.6)


def ring(count: int, radius: float, wobble: float) -> list[Place]:
    polar = (
        (radius + wobble * math.sin(2.9 * i), math.tau * i / count + 0.3) for i in range(count)
    )
    return [(round(r * math.cos(angle), 2), round(r * math.sin(angle), 2)) for r, angle in polar]


def mirrored(points: list[Place], *signs: Place) -> list[Place]:
    return [(across * x, up * y) for across, up in signs for x, y in points]


def lesson() -> Lesson:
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
            "No line will do",
            "Class B surrounds class A. Wherever a straight line goes, many points end up on "
            "the wrong side. The trouble is the shape of the boundary, so no cost C can cure it.",
            "Push C as high as it goes. The errors remain.",
            rings,
            controls="C misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
        ),
        step(
            "Give each point a height",
            "A feature is any number worked out from a point's coordinates x₁ and x₂. As a "
            "height, take the squared distance from the centre, x₁² + x₂². The points rise "
            "onto a bowl, and every B ends up above every A.",
            "Slide from Lifted to Flat and back. Drag the bowl to turn it.",
            lifted,
            hidden=["support", "margins", "boundary", "shading", "errors"],
            ranges=RANGES,
            page="Lift",
            lift=LiftChoices(),
        ),
        step(
            "A flat cut, a round boundary",
            "In three dimensions an ordinary linear SVM separates the classes with a plane, "
            "seen here edge on. The plane cuts the bowl along a curve. Back on the canvas, "
            "that curve is a circle.",
            "Press From above. The cut is the boundary on the canvas.",
            lifted,
            ranges=RANGES,
            page="Lift",
            lift=LiftChoices(edge_on=True),
        ),
        step(
            "x₁² gives a parabola",
            "The list of features is called the feature map, Φ. Here Φ(x) = (x₁, x₂, x₁²), "
            "which folds the canvas into a trough. The function f is still linear in the "
            "features, but f = 0 is a parabola in x₁ and x₂.",
            "Choose the height x₂². That fold runs the wrong way, and the plane makes errors.",
            valley,
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Lift",
            lift=LiftChoices(term="x1^2", turn=15.0),
        ),
        step(
            "A product makes a saddle",
            "Here opposite corners share a class. The product x₁x₂ is positive for B and "
            "negative for A, so it lifts one class and lowers the other. A level plane "
            "passes between them.",
            "Choose the height x₁² + x₂². The bowl that parted the rings fails here.",
            crossed,
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Lift",
            lift=LiftChoices(term="x1*x2", turn=20.0),
        ),
        step(
            "Each shape needs its feature",
            "Now A lies along the axes, and B in all four corners. Φ(x) = (x₁, x₂, x₁²x₂²) "
            "raises just the corners. We found each of these heights by looking at the "
            "points. With many columns, nobody can look.",
            "Choose the height x₁x₂. Two corners of B sink below A, and the plane fails.",
            cross,
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Lift",
            lift=LiftChoices(term="x1^2*x2^2", turn=20.0),
        ),
        step(
            "Or take every power",
            "Rather than guess, use all products of x₁ and x₂ up to a degree d, and let the "
            "SVM weigh them. Degree 2 draws circles and parabolas, but not this wave. The "
            "list grows fast with d; the next lesson avoids writing it.",
            "Raise the degree to 3. The boundary follows the wave, with no errors.",
            waves,
            controls="degree misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
        ),
    )
    return Lesson("Lifting features", steps)
