from kit import drawing, step, with_model

from svmstudio.aids.loss.settings import LossChoices
from svmstudio.session.project.snapshot import Lesson

# The first point of A strays among B.
A = [(2.4, 1.3), (-0.6, -0.9), (-0.9, 0.9), (-1.5, -0.1), (-2.0, 1.4), (-2.1, -1.3), (-2.6, 0.4)]
A += [(-3.1, -0.6), (-3.4, 1.1)]
B = [(0.8, 0.4), (0.9, -1.4), (1.3, -0.4), (2.0, 0.3), (2.2, -1.1), (1.4, 1.3), (2.9, -0.3)]
B += [(3.4, 0.5), (3.5, -1.3)]
RANGES = (-4.5, 4.5), (-2.0, 2.0)


def lesson() -> Lesson:
    hinge = drawing(A, B, kernel="linear", C=1.0)
    squared = with_model(hinge, loss="squared_hinge")
    steps = (
        step(
            "Slack is the hinge loss",
            "Let y be −1 for A and +1 for B, the later name, so y·f is positive on a point's own "
            "side. Its slack is max(0, 1 − y·f), the hinge loss. Beyond the margin a point pays "
            "nothing; short of it, the price rises in a straight line.",
            "Drag the selected stray to the far left. It slides down the hinge and pays 0.",
            hinge,
            hidden=["support"],
            ranges=RANGES,
            selection=[0],
            page="Loss",
            loss=LossChoices(curves=frozenset()),
        ),
        step(
            "The hinge bounds the errors",
            "The 0-1 loss simply counts errors, but its flat steps give a solver no slope to "
            "follow. The hinge is convex, with no false bottoms, and never lies below it. So the "
            "total slack is at least the number of misclassified points.",
            "Drag the stray further out, to (4, 0). It is still one error, but its hinge loss "
            "grows.",
            hinge,
            controls="misclassified total_slack",
            hidden=["support"],
            ranges=RANGES,
            selection=[0],
            page="Loss",
            loss=LossChoices(curves=frozenset({"zero_one"})),
        ),
        step(
            "Loss plus penalty",
            "The fit minimises ½‖w‖² + C × Σ loss. The penalty ½‖w‖² is small when the "
            "margin is wide, and the summed loss is small when few points break it. "
            "The cost C sets the rate of exchange. The intercept b is never penalised.",
            "Drag the chart's dashed line to the left. The penalty falls and Σ loss rises.",
            hinge,
            controls="margin_width",
            ranges=RANGES,
            page="Loss",
            loss=LossChoices(view="terms"),
        ),
        step(
            "λ is C upside down",
            "Many books put the weight on the penalty and call it λ. Then Σ loss + λ‖w‖² is the "
            "same problem with λ = 1/(2C). If the loss is averaged over the n = 18 points, λ = "
            "1/(2nC). Check which one a book means.",
            "Type 10 into the first λ and press Enter. C drops to 0.05 and the margin widens.",
            hinge,
            ranges=RANGES,
            page="Notation",
        ),
        step(
            "The path of C",
            "Each line follows one point's weight α, as a share of its cap C. At a tiny C every "
            "point here is a support vector. As C grows the margin narrows, and most drop to α = "
            "0. The stray, in bold, never does.",
            "Drag along a chart from left to right, and watch the support vectors thin out.",
            with_model(hinge, C=0.005),
            ranges=RANGES,
            selection=[0],
            page="Loss",
            loss=LossChoices(view="path"),
        ),
        step(
            "Squared, a stray pulls harder",
            "The squared hinge charges the slack squared. That is less than the hinge for a "
            "small slack, and far more for a large one. So the stray pulls the boundary "
            "towards itself. The dashed line is the hinge's boundary.",
            "Set Loss to Hinge. The boundary swings back onto the dashed line.",
            squared,
            controls="loss",
            hidden=["support", "margins"],
            ranges=RANGES,
            selection=[0],
            pinned=hinge,
            page="Loss",
            loss=LossChoices(curves=frozenset({"hinge"})),
        ),
        step(
            "Squared, α has no cap",
            "The squared hinge has the hard margin's dual, with 1/(2C) added to each point's "
            "inner product with itself. Nothing caps α: it is 2C times the slack ξ. "
            "With C = 1, each α in the table is twice its ξ.",
            "Set Loss to Hinge. Now no α exceeds C = 1, however large its slack.",
            squared,
            controls="loss",
            overlays=["alpha"],
            ranges=RANGES,
            page="Points",
        ),
    )
    return Lesson("Hinge and squared hinge", steps)
