"""From one constraint to the SVM's Lagrangian. Both fits have closed forms."""

from kit import choice, drawing, number, step, task

from svmstudio.aids.derivation.offers import separable_points
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.session.project.exercise import Exercise
from svmstudio.session.project.snapshot import Lesson, Step

# At a cost of 0.8, f = x₁ + 0.5x₂ − 6.5, and the first point of each class has slack.
A = [(4.5, 3.0), (3.0, 5.0), (5.0, 1.0), (1.8, 2.4)]
B = [(4.0, 4.0), (6.0, 3.0), (7.2, 4.9), (8.3, 1.8)]
RANGES = (0.0, 10.0), (0.0, 6.2)


def parabola(
    title: str,
    text: str,
    attempt: str,
    chosen: DerivationChoices,
    notes: str = "",
    exercise: Exercise | None = None,
) -> Step:
    """A step about the one constraint, which has no use for the canvas."""
    return step(
        title, text, attempt, separable_points(), ranges=RANGES, notes=notes, exercise=exercise,
        demo="none", page="Derivation", enlarged=True, derivation=chosen,
    )  # fmt: skip


def lesson() -> Lesson:
    hard, soft = separable_points(), drawing(A, B, kernel="linear", C=0.8)
    steps = (
        parabola(
            "A constraint moves the optimum",
            r"The SVM minimises a square under constraints. The smallest such problem is: make "
            r"$x^2$ as small as you can, with $x \ge t$. Alone, $x^2$ is least at 0. But the "
            "grey side is barred, so the solution is $x = 1$, against the wall.",
            "Drag the wall to the left. Once $t$ is below 0, the solution stays at 0: the "
            "constraint is **idle**.",
            DerivationChoices("constraint", priced=False),
            notes=r"Keep the SVM in view: $x$ stands for $\w$, and the wall for one point’s "
            r"$y f \ge 1$.",
        ),
        parabola(
            "A price in place of the wall",
            r"Allow every $x$, but charge $\alpha \ge 0$ for each unit that it falls short of "
            r"$t$. The bill is the **Lagrangian** $$L = x^2 - \alpha (x - t)$$ and $\alpha$ is "
            r"its **multiplier**. The slope $2x - \alpha$ is 0 at $x = \alpha/2$.",
            r"Raise $\alpha$. The lowest point of $L$ moves right, and at $\alpha = 2$ it is the "
            "solution.",
            DerivationChoices("constraint", multiplier=0.6),
            notes="Beyond the wall the charge is a refund. So there $L$ lies under $x^2$.",
        ),
        parabola(
            "The dual is a floor",
            r"Where $x \ge t$, $L$ is at most $x^2$. So the lowest $L$, "
            r"$$\alpha t - \alpha^2/4$$ can never be above the least allowed $x^2$. The **dual "
            r"problem** seeks the $\alpha$ that lifts this floor highest.",
            "Drag along the second chart. The floor touches the dashed line at one place, and "
            "never passes it.",
            DerivationChoices("constraint", multiplier=4.2),
            notes="That it never passes is weak duality, which always holds. That it touches is "
            "strong duality, which this problem and the SVM owe to being convex.",
        ),
        parabola(
            "Find the multiplier",
            "The wall now stands at $t = 1.5$.",
            "",
            DerivationChoices("constraint", limit=1.5, multiplier=0.5),
            exercise=task(
                r"Leave $t$ as it is, and move $\alpha$ until the dual meets the dashed line.",
                "aid.derivation.limit == 1.5",
                "aid.derivation.best_multiplier == false",
                "constraint.gap < 0.005",
                hint=r"The lowest point of $L$, $x = \alpha/2$, must lie on the wall.",
                explanation=r"$\alpha = 2t = 3$, and both values are 2.25.",
            ),
        ),
        parabola(
            "An idle constraint has no price",
            r"Here $\alpha$ keeps to its best value. While the constraint binds, that is $2t$. "
            r"While it is idle, $\alpha = 0$. So one factor of $$\alpha (x - t) = 0$$ always "
            "vanishes. This is **complementary slackness**.",
            r"Drag the wall to the left. $\alpha$ falls, reaches 0 with $t$, and stays there.",
            DerivationChoices("constraint", best_multiplier=True),
            notes=r"$2t$ is also the slope of the least value, $t^2$: a multiplier tells how "
            "fast the optimum worsens as its constraint tightens.",
        ),
        step(
            "One multiplier for each point",
            r"The hard margin has a constraint $y_i f(\mathbf{x}_i) \ge 1$ for each point, so its "
            r"Lagrangian has an $\alpha_i$ for each. Only the ringed points bind; the rest have "
            r"$\alpha = 0$. So the whole sum is 0, and $L = \frac{1}{2}\|\w\|^2$.",
            "Drag a point that has no ring, keeping clear of the margin: no number changes. Then "
            "drag a ringed one.",
            hard,
            hidden=["errors"],
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("lagrangian"),
            demo="drag (8.4, 4.4) (7.4, 3.6); drag (5.5, 4) (6, 4.4)",
        ),
        step(
            "The derivatives vanish",
            r"At the optimum, $L$ is level in $\w$ and in $\b$. That gives "
            r"$$\w = \sum_i \alpha_i y_i \mathbf{x}_i$$ $$\sum_i \alpha_i y_i = 0$$ So $\w$ is "
            "made of the support vectors, and the two classes push equally hard.",
            r"Slide “Change one α”. With any other $\alpha$ for point 5, neither derivative is 0.",
            hard,
            hidden=["errors"],
            selection=[4],
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("lagrangian"),
            notes=r"Read $\alpha$ as the force with which a point presses on the margin. The "
            "forces balance.",
        ),
        step(
            "Balance the classes",
            r"Three points are support vectors. The one of class B has $\alpha = 0.781$, and one "
            r"of class A has $\alpha = 0.531$.",
            "",
            hard,
            hidden=["errors"],
            ranges=RANGES,
            exercise=number(
                r"What is the other A point’s $\alpha$?",
                0.25,
                0.005,
                hint=r"$\sum_i \alpha_i y_i = 0$, with $y = {-1}$ for A.",
                explanation="Each class’s multipliers add up to 0.781, which leaves 0.25.",
            ),
        ),
        step(
            "Slack brings a third derivative",
            r"The soft margin adds a slack $\slack_i \ge 0$ for each point, and that constraint "
            r"has its own multiplier, $\mu_i \ge 0$. The derivative in $\slack_i$ vanishes where "
            r"$$\alpha_i + \mu_i = \cost$$ So no $\alpha$ can pass the cost, here 0.8.",
            r"Drag the selected point to the left. Once it has slack, its $\mu$ is 0 and its "
            r"$\alpha$ is 0.8.",
            soft,
            selection=[len(A) + 1],
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("lagrangian"),
            notes=r"Put the three conditions back into $L$ on the board. $\w$, $\b$ and $\slack$ "
            "drop out, and what is left is the next lesson’s dual.",
            demo="drag selected (5.2, 3)",
        ),
        step(
            "Far from the margin",
            r"The cost is 0.8, and the selected point lies well outside the margin.",
            "",
            soft,
            selection=[len(A) + 2],
            ranges=RANGES,
            exercise=choice(
                "What are its two multipliers?",
                r"$\alpha = 0$ and $\mu = 0$",
                r"$\alpha = 0$ and $\mu = 0.8$",
                r"$\alpha = 0.8$ and $\mu = 0$",
                answer=1,
                hint="Which of its two constraints is idle? And what must the two add up to?",
                explanation=r"$y f > 1$ is idle, so $\alpha = 0$. Then $\mu$ is the whole cost.",
            ),
        ),
    )
    return Lesson("Constraints and multipliers", steps)
