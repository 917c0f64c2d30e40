"""The problem in α. At C = 0.8 the mixed points give f = x₁ + 0.5x₂ − 6.5, with every KKT case."""

from kit import drawing, step, with_model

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


def lesson() -> Lesson:
    mixed = drawing(A, B, kernel="linear", C=0.8)
    far = drawing(FAR_A, FAR_B, kernel="linear", C=0.5)
    steps = (
        step(
            "The dual asks for α",
            "The problem in w and b is the primal. Its dual seeks one weight α for each point, "
            "from 0 to the cost C, and then w = Σαyx. Points enter only through their dot or "
            "inner products, K = ⟨x, z⟩: the double sum below is ‖w‖². The hard margin just drops "
            "the cap C.",
            "Lower C to 0.1. The largest α are held down to it, and more points share the load.",
            mixed,
            controls="C",
            overlays=["alpha"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("dual"),
        ),
        step(
            "α tells where a point lies",
            "The best α obey the Karush–Kuhn–Tucker (KKT) conditions. Beyond its own edge of the "
            "margin, a point has α = 0. On the edge, α is free to lie between 0 and C. With any "
            "slack ξ, inside the margin or misclassified, α is bound at C = 0.8.",
            "Drag the selected point to the left, and its α rises to C. Drag it far to the right, "
            "and α falls to 0.",
            mixed,
            selection=[len(A) + 1],
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
        ),
        step(
            "Free vectors fix b",
            "The dual gives w = (1, 0.5), but not b. A free support vector lies on the edge, "
            "where f equals its label y. The selected one, (6, 3), gives b = 1 − (6 + 0.5·3) = "
            "−6.5. The SVM averages this over all free ones.",
            "Rest the cursor on each point on a dashed line. The bottom bar shows f at about ±1.",
            mixed,
            controls="readout",
            selection=[len(A) + 1],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("function"),
        ),
        step(
            "α = C need not mean slack",
            "Slack forces α = C, but not the other way round. These two support vectors need α = "
            "0.5 to hold the margin, and C is exactly 0.5. So they are bound, yet on the edge, "
            "with ξ = 0.",
            "Type 1 for C: both are free. Type 0.25: both have slack.",
            far,
            controls="C",
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
        ),
        step(
            "With none free, b is midway",
            "At C = 0.25 both support vectors are bound, so neither fixes b. Any line between "
            "them, parallel to the SVM’s, meets the KKT conditions and has the same loss, 0.375. "
            "The SVM takes the middle one.",
            "Hold − or + to shift your line. Its loss stays 0.375 until it passes a ringed point.",
            with_model(far, C=0.25),
            own_line=OwnLine(((5.5, 0.6), (5.5, 3.9)), revealed=True),
            ranges=RANGES,
        ),
        step(
            "SMO moves two α at a time",
            "Sequential minimal optimisation (SMO) solves the dual, starting with every α at 0. "
            "One α cannot move alone, since Σαy must stay 0. So each step takes a pair that "
            "breaks the KKT conditions, and finds its best values.",
            "Press the button to the right of ▷ a few times. Each new pair raises the dual.",
            mixed,
            play=Play("smo", step=1),
            ranges=RANGES,
        ),
        step(
            "The gap certifies the fit",
            "The optimum always lies between the dual and the primal. So the gap, (primal − "
            "dual)/primal, bounds how far a fit is from the best. Here it is still open: a fit "
            "that ended now would be marked as stopped early.",
            "Press ▷. Primal and dual meet at 2.225, which proves that no better line exists.",
            mixed,
            play=Play("smo", step=3),
            ranges=RANGES,
        ),
    )
    return Lesson("The dual and KKT", steps)
