from kit import choice, drawing, number, step, task, with_model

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
            r"Let $y$ be −1 for A and +1 for B, the later name, so $y \cdot f$ is positive on a "
            r"point’s own side. Its slack is $\max(0, 1 - y \cdot f)$, the **hinge loss**. Beyond "
            "the margin a point pays nothing; short of it, the price rises in a straight line.",
            "Drag the selected stray to the far left. It slides down the hinge and pays 0.",
            hinge,
            hidden=["support"],
            ranges=RANGES,
            selection=[0],
            page="Loss",
            loss=LossChoices(curves=frozenset()),
            notes="Nothing about the fit is new here. The constraints of the soft margin are only "
            "being read as a loss.",
            demo="drag selected (0, 0.8) (-4, 0.2)",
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
            notes="Finding the line with the fewest errors is NP-hard as the columns grow in "
            "number. The hinge is what makes the problem easy.",
            demo="drag selected (4, 0)",
        ),
        step(
            "Right, and still paying",
            r"The chart shows the hinge loss against $y \cdot f$.",
            "",
            hinge,
            hidden=["support"],
            ranges=RANGES,
            page="Loss",
            loss=LossChoices(curves=frozenset({"zero_one"})),
            exercise=choice(
                "A point of A has $f = {-0.25}$. What does it pay?",
                "0, as it is on its own side",
                "0.25",
                "0.75",
                "1.25",
                answer=2,
                hint=r"Class A has $y = -1$. Find $y \cdot f$ on the chart.",
                explanation=r"$y \cdot f = 0.25$: it is classified correctly, but lies inside the "
                "margin, and pays $1 - 0.25$.",
            ),
        ),
        step(
            "Loss plus penalty",
            r"The fit minimises $\frac{1}{2}\|\w\|^2 + \cost \cdot \sum \text{loss}$. The first "
            "term, the penalty, is small when the margin is wide. The summed loss is small when "
            r"few points break it. The \costC sets the rate of exchange. The intercept $\b$ is "
            "never penalised.",
            "Drag the chart’s dashed line to the left. The penalty falls and the summed loss "
            "rises.",
            hinge,
            controls="margin_width",
            ranges=RANGES,
            page="Loss",
            loss=LossChoices(view="terms"),
            notes="Ridge regression has the same form, with the squared error as its loss.",
            demo="drag (0, 0) (-2, 0) in Loss and penalty",
        ),
        step(
            "λ is the cost upside down",
            r"Many books put a factor $\lambda$ on the penalty instead. Then $\sum \text{loss} + "
            r"\lambda \|\w\|^2$ is the same problem with $\lambda = 1/(2 \cdot \cost)$. If the "
            r"loss is averaged over the $n = 18$ points, $\lambda$ is $n$ times smaller. Check "
            "which one a book means.",
            r"Type 10 into the first $\lambda$ and press Enter. The cost drops to 0.05 and the "
            "margin widens.",
            hinge,
            ranges=RANGES,
            page="Notation",
            demo="type 10 into λ beside the summed loss",
        ),
        step(
            "From a book to the program",
            r"A book minimises the **mean** loss of these 18 points plus $\lambda \|\w\|^2$, with "
            r"$\lambda = 1/9$.",
            "",
            hinge,
            ranges=RANGES,
            exercise=number(
                r"Which \costC gives the same line?",
                0.25,
                0.005,
                hint=r"Divide the book’s sum by $2\lambda$, so that its penalty becomes "
                r"$\frac{1}{2}\|\w\|^2$.",
                explanation=r"The summed loss then has the factor $1/(2 n \lambda)$, which is "
                "$9/36 = 0.25$.",
            ),
        ),
        step(
            "The path of the cost",
            r"Each line follows one point’s multiplier $\alpha$, as a share of its cap, the "
            r"\costC. At a tiny cost every point here is a support vector. As the cost grows the "
            r"margin narrows, and most drop to $\alpha = 0$. The stray, in bold, never does.",
            "Drag along a chart from left to right, and watch the support vectors thin out.",
            with_model(hinge, C=0.005),
            ranges=RANGES,
            selection=[0],
            page="Loss",
            loss=LossChoices(view="path"),
            notes="A line at the top is a point inside the margin, one in between is on its edge, "
            "and one at 0 is beyond it.",
            demo="drag (-2.3, 0.5) (1, 0.5) in α along the cost",
        ),
        step(
            "Squared, a stray pulls harder",
            "The **squared hinge** charges the slack squared. That is less than the hinge for a "
            "small slack, and far more for a large one. So the stray pulls the boundary towards "
            "itself. The dashed line is the hinge’s boundary.",
            "Set Loss to Hinge. The boundary swings back onto the dashed line.",
            squared,
            controls="loss",
            hidden=["support", "margins"],
            ranges=RANGES,
            selection=[0],
            pinned=hinge,
            page="Loss",
            loss=LossChoices(curves=frozenset({"hinge"})),
            notes="It is the difference between the median and the mean. scikit-learn’s LinearSVC "
            "uses the squared hinge unless told otherwise.",
        ),
        step(
            "Squared, α has no cap",
            r"The squared hinge has the hard margin’s dual, with $1/(2 \cdot \cost)$ added to "
            r"each point’s inner product with itself. Nothing caps $\alpha$: it is $2 \cdot \cost "
            r"\cdot \slack$. At a cost of 1, each $\alpha$ in the table is twice its slack "
            r"$\slack$.",
            r"Set Loss to Hinge. Now no $\alpha$ exceeds the cost, 1, however large its slack.",
            squared,
            controls="loss",
            overlays=["alpha"],
            ranges=RANGES,
            page="Points",
        ),
        step(
            "Calm the stray",
            r"The stray’s multiplier $\alpha$ grows with its slack, and under this loss many "
            "points pull.",
            "",
            squared,
            controls="loss C support_vectors margin_width",
            overlays=["alpha"],
            ranges=RANGES,
            exercise=task(
                "Get down to 6 support vectors or fewer, and keep the margin wider than 2.",
                "support_vectors <= 6",
                "margin_width > 2",
                free="C loss",
                hint="No cost will do it under the squared hinge.",
                explanation="The hinge caps the stray’s pull at the cost, so fewer points are "
                "needed to push back. Any cost from 0.5 to 5 does it.",
            ),
        ),
    )
    return Lesson("Hinge and squared hinge", steps)
