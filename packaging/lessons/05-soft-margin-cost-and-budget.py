"""Slack, and the ways to ration it. At C = 1 these points give f = x₁ + 0.5x₂ − 6.5."""

from kit import choice, drawing, number, step, task, with_model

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
            "No line parts these classes, so a soft margin lets points in. A point’s **slack** "
            r"$\slack$ is how far $y \cdot f$, its label ±1 times its score, falls short of 1. It "
            "is 0 beyond its own dashed line, 1 on the boundary, and above 1 for a mistake.",
            "Drag a crossed point back past its own dashed line. Its slack is gone, and the total "
            "falls.",
            points,
            controls="total_slack misclassified",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
            notes="Slack is measured in half-widths of the margin, not in the units of the axes. "
            "Two points here have slack and are still classified correctly.",
            demo="drag (5, 2) (7, 2)",
        ),
        step(
            "Slack has a price",
            r"The SVM now adds two terms: $\frac{1}{2}\|\w\|^2$, which is small for a wide "
            r"margin, and the \costC for each unit of the total slack $\sum \slack$. Here that is "
            r"$0.625 + 1 \times 4$. The intercept $\b$ is free of charge.",
            r"Lower the \costC to 0.1. Slack is cheap now, so the fit buys more and "
            r"$\frac{1}{2}\|\w\|^2$ falls.",
            points,
            controls="C",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("primal"),
            notes="Ask for a prediction first: does cheaper slack widen the margin or narrow it?",
        ),
        step(
            "Work out a slack",
            r"Here $f = x_1 + 0.5\,x_2 - 6.5$. The selected point is at (6.25, 1.5), and belongs "
            "to A, whose label is −1.",
            "",
            points,
            hidden=["support"],
            selection=[1],
            ranges=RANGES,
            exercise=number(
                r"What is its slack $\slack$?",
                1.5,
                0.01,
                hint="Work out $f$, multiply it by the label, and see how far that is below 1.",
                explanation=r"$f = 0.5$, so $y \cdot f = {-0.5}$, which is 1.5 short of 1. A slack "
                "above 1 means a mistake.",
            ),
        ),
        step(
            "A larger cost narrows the margin",
            "At a cost of 0.01 slack is cheap: the margin is wide, and nearly every point is a "
            r"ringed support vector. As the \costC grows, the fit gives up width to save slack, "
            "and rests on fewer points.",
            "Press ▷ to sweep the cost up to 10. The width and the total slack fall together.",
            with_model(points, C=0.01),
            controls="margin_width total_slack support_vectors",
            play=Play("C", 0.01, 10.0),
            ranges=RANGES,
            notes="Many support vectors make a steady line that may be biased. Few make one that "
            "changes from sample to sample.",
        ),
        step(
            "Buy a wider margin",
            "Width is bought with slack, and the cost sets the price.",
            "",
            with_model(points, C=10.0),
            controls="C margin_width support_vectors",
            ranges=RANGES,
            exercise=task(
                "Choose a cost that makes the margin wider than 3, with at most 12 support "
                "vectors.",
                "margin_width > 3",
                "support_vectors <= 12",
                free="C",
                hint="Lower the cost, but not all the way: every point inside the margin is a "
                "support vector.",
                explanation="A cost near 0.1 does it. Cheaper slack widens the margin further, "
                "but the margin then takes in more points, and each becomes a support vector.",
            ),
        ),
        step(
            "A large cost is still soft",
            "Even at a cost of 10,000 some slack remains, since no line can do without it. The "
            "hard margin has an infinite cost: slack is not for sale at any price. A large cost "
            "always gives a fit; the hard margin may not.",
            "Set Margin to Hard. The line vanishes: these points are not separable.",
            with_model(points, C=10_000.0),
            controls="C margin status total_slack",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
        ),
        step(
            "A budget caps the slack",
            r"Instead of a price, set a **budget**, and seek the widest margin with $\sum \slack "
            r"\le \budget$. A budget of 0 is the hard margin, but these points need at least 3.4. "
            r"From 20 on, twice the size of the smaller class, even $\w = 0$ is within budget.",
            "Type 3 for the budget: there is no solution. Type 20: the boundary is gone.",
            with_model(points, budget=5.0),
            controls="C status total_slack",
            overlays=["slack"],
            hidden=["support"],
            ranges=RANGES,
            notes="Each mistake uses up more than 1, so the budget also caps the number of "
            "mistakes.",
        ),
        step(
            "More budget is less cost",
            "A budget gives the same line as the cost whose fit has just that much slack. "
            "Beware: *An Introduction to Statistical Learning* (ISL) gives the budget the letter "
            r"that LIBSVM gives the cost, though they work in opposite ways. A penalty $\lambda$ "
            r"(lambda) on $\|\w\|^2$ also grows as the cost falls.",
            r"Type 8 for the budget below. The cost falls, while both $\lambda$ and the margin "
            "grow.",
            points,
            hidden=["support"],
            ranges=RANGES,
            page="Notation",
            notes="This is the commonest slip between the book and the software: turning the same "
            "letter up does opposite things.",
            demo="type 8 into Slack budget",
        ),
        step(
            "Turn the budget up",
            "The budget is 5. Predict first, and then try it.",
            "",
            with_model(points, budget=5.0),
            controls="C margin_width equal_cost",
            ranges=RANGES,
            exercise=choice(
                "What does a budget of 10 do?",
                "Narrows the margin, like a larger cost",
                "Widens the margin, like a smaller cost",
                "Widens the margin, like a larger cost",
                answer=1,
                hint="Every line that a budget of 5 allows is still allowed.",
                explanation="A larger budget allows more lines, so the widest of them is no "
                "narrower. The same slack would be bought at a smaller cost.",
            ),
        ),
        step(
            "ν states the cost as a share",
            r"A third way to choose is $\nu$ (nu), a share of the points. It is two bounds at "
            r"once. With $\nu = 0.25$ and 20 points, **at most** 5 lie inside the margin or beyond "
            "it: they are bound. And **at least** 5 are support vectors, bound or free.",
            r"Raise $\nu$ to 0.55. Now at most 11 are bound, and at least 11 are support vectors.",
            with_model(points, nu=0.25),
            controls="C support_vectors free_and_bound equal_cost",
            ranges=RANGES,
            notes="Unlike a cost, a share means the same whatever the units of the data.",
        ),
        step(
            "Weights multiply the cost",
            r"Some mistakes matter more. A class weight or a row weight multiplies the \costC. "
            "With class B’s weight at 5, the line leaves its pinned place and gets every B "
            "right. A row of weight 0 counts as absent. The next lessons show how a fit is "
            "found.",
            "Give the selected point a row weight of 0. The line no longer reaches out for it.",
            with_model(points, class_weight=(("A", 1.0), ("B", 5.0))),
            controls="weights",
            hidden=["support"],
            pinned=points,
            selection=[len(A) + 1],
            ranges=RANGES,
            notes="Think of B as a disease: a missed case is worse than a false alarm.",
            demo="type 0 into Weight of the selected",
        ),
    )
    return Lesson("Soft margin, cost and budget", steps)
