"""The problem in α. At C = 0.8 the mixed points give f = x₁ + 0.5x₂ − 6.5, with every KKT case."""

from kit import choice, drawing, step, task, with_model

from svmstudio.aids.derivation.offers import three_points
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.play.settings import Play
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

# Few enough for the table to show every row.
A = [(4.5, 3.0), (3.0, 5.0), (5.0, 1.0), (1.8, 2.4)]
B = [(4.0, 4.0), (6.0, 3.0), (7.2, 4.9), (8.3, 1.8)]
# Only the first of each class is a support vector, so the solution can be found by hand.
FAR_A = [(4.0, 3.0), (1.5, 4.6), (1.2, 1.5)]
FAR_B = [(6.0, 3.0), (8.8, 4.7), (8.5, 1.4)]
RANGES = (0.0, 10.0), (0.0, 6.2)
NARROW = (0.4, 7.8), (0.0, 6.2)


def lesson() -> Lesson:
    mixed = drawing(A, B, kernel="linear", C=0.8)
    far = drawing(FAR_A, FAR_B, kernel="linear", C=0.5)
    steps = (
        step(
            "The dual asks for α",
            r"The problem in $\w$ and $\b$ is the **primal**. Its **dual** seeks one multiplier "
            r"$\alpha$ for each point, from 0 to the \costC, and then "
            r"$\w = \sum_i \alpha_i y_i \mathbf{x}_i$. The double sum below is $\|\w\|^2$. The "
            r"hard margin just drops the cap on $\alpha$.",
            r"Lower the \costC to 0.1. The largest $\alpha$ are held down to it, and more points "
            "share the load.",
            mixed,
            controls="C",
            overlays=["alpha"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("dual"),
        ),
        step(
            "H holds all that the dual knows",
            "Points enter the dual only through their inner products, "
            r"$K = \langle \mathbf{x}, \mathbf{z} \rangle$. With the labels’ signs these fill "
            "the matrix $H$. Point 2 is (3, 5) and point 6 is (6, 3), so their $K$ is 33. Their "
            "classes differ, so the entry is −33.",
            "Click other entries. Then drag point 4: only its own row and column change.",
            mixed,
            hidden=["errors"],
            selection=[1, len(A) + 1],
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("matrix"),
            notes="This is the door to kernels: another $K$ changes $H$, and nothing else.",
            demo="drag (1.8, 2.4) (1, 1)",
        ),
        step(
            "Three points make a triangle",
            r"With three points the whole dual can be drawn. $\sum_i \alpha_i y_i = 0$ makes "
            r"$\alpha_3 = \alpha_1 + \alpha_2$, and each $\alpha$ lies from 0 to the \costC. That "
            "leaves the shaded triangle, the **feasible region**. The dual is a hill over it.",
            "Drag the violet dot uphill. The dual never passes 0.5, its value at the fit.",
            three_points(),
            ranges=NARROW,
            page="Derivation",
            derivation=DerivationChoices("region", trial=(0.6, 0.1)),
            notes="The hill has one top and the region has no dents, so walking uphill cannot "
            "end anywhere but at the optimum.",
            demo="drag (0.6, 0.1) (0.25, 0.25) in Feasible region",
        ),
        step(
            "A low cost cuts off the top",
            r"At a cost of 0.3 the triangle no longer holds the top of the hill. The best place "
            r"is on its edge, where $\alpha_3 = 0.3$: the cap binds, and point 3 lies inside "
            "the margin.",
            r"Raise the \costC to 1. From 0.5 on the top is inside, and the fit stops changing.",
            three_points(0.3),
            controls="C",
            ranges=NARROW,
            page="Derivation",
            derivation=DerivationChoices("region", trial=(0.05, 0.1)),
        ),
        step(
            "Reach another edge",
            r"On an axis of the chart, one point has $\alpha = 0$.",
            "",
            three_points(),
            controls="support_vectors",
            ranges=NARROW,
            page="Derivation",
            derivation=DerivationChoices("region"),
            exercise=task(
                "Move a point so that the fit lies on an axis, with only two support vectors.",
                "support_vectors == 2",
                free="move",
                hint="Drag point 2 far away from the line.",
                explanation=r"Its constraint is idle now, so its $\alpha$ is 0.",
            ),
        ),
        step(
            "α tells where a point lies",
            r"The best $\alpha$ obey the Karush–Kuhn–Tucker (KKT) conditions. Beyond its own edge "
            r"of the margin, a point has $\alpha = 0$. On the edge, $\alpha$ is **free** to lie "
            r"between 0 and the \costC. With any slack $\slack$, it is **bound** at "
            r"$\cost = 0.8$.",
            r"Drag the selected point to the left, and its $\alpha$ rises to 0.8. Drag it far to "
            r"the right, and $\alpha$ falls to 0.",
            mixed,
            selection=[len(A) + 1],
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
            demo="drag selected (5.2, 3) (9, 3)",
        ),
        step(
            "Free vectors fix the intercept",
            r"The dual gives $\w = (1, 0.5)$, but not $\b$. A free support vector lies on the "
            "edge, where $f$ equals its label $y$. The selected one, (6, 3), gives "
            r"$$\b = 1 - (6 + 0.5 \cdot 3) = {-6.5}$$ The SVM averages this over all free ones.",
            "Rest the cursor on each point on a dashed line. The bottom bar shows $f$ at about ±1.",
            mixed,
            controls="readout",
            selection=[len(A) + 1],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("function"),
        ),
        step(
            "Read α from the picture",
            r"The cost is 0.8, and the selected point lies inside the margin, on its own side.",
            "",
            mixed,
            hidden=["support"],
            selection=[0],
            ranges=RANGES,
            exercise=choice(
                r"What is its $\alpha$?",
                "Exactly 0",
                "Between 0 and 0.8",
                "Exactly 0.8",
                answer=2,
                hint="Does it have slack?",
                explanation=r"Any slack binds $\alpha$ at the cost, even where the class is right.",
            ),
        ),
        step(
            "Bound need not mean slack",
            r"Slack forces $\alpha = \cost$, but not the other way round. These two support "
            r"vectors need $\alpha = 0.5$ to hold the margin, and the cost is exactly 0.5. So "
            r"they are bound, yet on the edge, with $\slack = 0$.",
            r"Type 1 for the \costC: both are free. Type 0.25: both have slack.",
            far,
            controls="C",
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
        ),
        step(
            "With none free, the line is midway",
            r"At $\cost = 0.25$ both support vectors are bound, so neither fixes $\b$. Any line "
            "between them, parallel to the SVM’s, meets the KKT conditions and has the same loss, "
            "0.375. The SVM takes the middle one.",
            "Hold − or + to shift your line. Its loss stays 0.375 until it passes a ringed point.",
            with_model(far, C=0.25),
            own_line=OwnLine(((5.5, 0.6), (5.5, 3.9)), revealed=True),
            ranges=RANGES,
            demo="drag (5.5, 2) (4.2, 2) (3.5, 2)",
        ),
        step(
            "SMO moves two α at a time",
            "Sequential minimal optimisation (SMO) solves the dual, starting with every "
            r"$\alpha$ at 0. One $\alpha$ cannot move alone, since $\sum_i \alpha_i y_i$ must "
            "stay 0. So each step takes a pair that breaks the KKT conditions, and finds its "
            "best values.",
            "Press the button to the right of ▷ a few times. Each new pair raises the dual.",
            mixed,
            play=Play("smo", step=1),
            ranges=RANGES,
            notes="In the triangle of three points, each step is a walk along a straight line "
            "to the highest place on it.",
        ),
        step(
            "The gap certifies the fit",
            "The optimum always lies between the dual and the primal. So the **gap**, (primal − "
            "dual)/primal, bounds how far a fit is from the best. Here it is still open: a fit "
            "that ended now would be marked as stopped early.",
            "Press ▷. Primal and dual meet at 2.225, which proves that no better line exists.",
            mixed,
            play=Play("smo", step=3),
            ranges=RANGES,
        ),
    )
    return Lesson("The dual and KKT", steps)
