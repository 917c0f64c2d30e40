"""Slack, and the ways to ration it. At C = 1 these points give f = x₁ + 0.5x₂ − 6.5."""

from kit import drawing, step, with_model

from svmstudio.aids.play.settings import Play
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

# In each class the point inside the margin comes first, then the misclassified one.
A = [(4.0, 4.0), (6.25, 1.5), (3.0, 5.0), (5.25, 0.5), (0.9, 3.3), (1.5, 1.3), (1.6, 4.9)]
A += [(2.3, 2.7), (3.0, 0.9), (3.5, 2.3)]
B = [(4.5, 5.0), (5.0, 2.0), (6.0, 3.0), (6.0, 5.2), (7.0, 4.2), (7.6, 2.6), (8.0, 5.3)]
B += [(8.3, 1.1), (8.6, 3.8), (9.2, 2.3)]
RANGES = (0.0, 10.0), (0.0, 6.2)


def lesson() -> Lesson:
    points = drawing(A, B, kernel="linear", C=1.0)
    steps = (
        step(
            "Slack measures a shortfall",
            "No line parts these classes, so a soft margin lets points in. A point’s slack ξ (xi) "
            "is how far y·f, its label ±1 times its score, falls short of 1. It is 0 beyond its "
            "own dashed line, 1 on the boundary, and above 1 for a mistake.",
            "Drag a crossed point back past its own dashed line. Its slack is gone, and the total "
            "falls.",
            points,
            controls="total_slack misclassified",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
        ),
        step(
            "Slack has a price, C",
            "The SVM now adds two costs: ½‖w‖², which is small for a wide margin, and C for each "
            "unit of the total slack Σξ. Here that is 0.625 + 1 × 4. The offset b is free of "
            "charge.",
            "Lower C to 0.1. Slack is cheap now, so the fit buys more and ½‖w‖² falls.",
            points,
            controls="C",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("primal"),
        ),
        step(
            "A larger C narrows the margin",
            "At C = 0.01 slack costs little: the margin is wide, and nearly every point is a "
            "ringed support vector. As C grows, the fit gives up width to save slack, and rests "
            "on fewer points.",
            "Press ▷ to sweep C up to 10. The width and the total slack fall together.",
            with_model(points, C=0.01),
            controls="margin_width total_slack support_vectors",
            play=Play("C", 0.01, 10.0),
            ranges=RANGES,
        ),
        step(
            "A large C is still soft",
            "Even at C = 10,000 some slack remains, since no line can do without it. The hard "
            "margin is C = ∞, where slack is not for sale at any price. A large C always gives a "
            "fit; the hard margin may not.",
            "Set Margin to Hard. The line vanishes: these points are not separable.",
            with_model(points, C=10_000.0),
            controls="C margin status total_slack",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
        ),
        step(
            "A budget caps the slack",
            "Instead of a price, set a budget B, and seek the widest margin with Σξ ≤ B. A budget "
            "of 0 is the hard margin, but these points need at least 3.4. From 20 on, twice the "
            "size of the smaller class, even w = 0 is within budget.",
            "Type 3 for the budget: there is no solution. Type 20: the boundary is gone.",
            with_model(points, budget=5.0),
            controls="C status total_slack",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
        ),
        step(
            "More budget is less cost",
            "A budget gives the same line as the cost C at which Σξ = B. Beware: An Introduction "
            "to Statistical Learning (ISL) writes C for the budget, though it works the other way "
            "round. A penalty λ (lambda) on ‖w‖² also grows as the cost falls.",
            "Type 8 for the budget B below. C falls, while both λ and the margin grow.",
            points,
            hidden=["support"],
            ranges=RANGES,
            page="Notation",
        ),
        step(
            "Weights multiply C",
            "Some mistakes matter more. A weight multiplies C for a class or a single point. With "
            "class B’s weight at 5, the line leaves its pinned place and gets every B right. A "
            "point of weight 0 counts as absent. The next lesson shows how a fit is found.",
            "Give the selected point a weight of 0. The line no longer reaches out for it.",
            with_model(points, class_weight=(("A", 1.0), ("B", 5.0))),
            controls="weights",
            hidden=["support"],
            pinned=points,
            selection=[len(A) + 1],
            ranges=RANGES,
        ),
    )
    return Lesson("Soft margin, cost and budget", steps)
