import numpy as np
from kit import choice, number, sample, step, task, with_model

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.play.settings import Play
from svmstudio.analysis.validation import TestRows
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.geometry.view import Layer
from svmstudio.session.project.snapshot import Lesson

RANGES = (-4.4, 4.4), (-3.1, 3.1)
PLAIN: tuple[Layer, ...] = ("support", "margins")


def lesson() -> Lesson:
    moons = sample(Sample("moons", 90, 0.55, seed=2), gamma=0.5, C=10.0)
    stiff, spiky = with_model(moons, gamma=0.01), with_model(moons, gamma=30.0)
    tested = spiky.with_validation(test=TestRows("30 held-out rows", np.arange(60, 90)))
    x1, x2 = (column.values for column in moons.dataset.columns)
    central = int(np.hypot(x1, x2).argmin())
    steps = (
        step(
            "γ sets a point's reach",
            r"The RBF kernel $e^{-\gamma r^2}$ fades with the distance $r$. We can also give it "
            r"a width $\sigma$, with $\gamma = 1/(2\sigma^2)$. Here $\gamma = 0.5$, so $\sigma = "
            r"1$: at distance 1, the similarity is down to about 0.6. A larger $\gamma$ means a "
            "shorter reach.",
            r"Set $\gamma$ to 2. Four times the $\gamma$ halves $\sigma$, and the bump shrinks.",
            moons,
            controls="gamma",
            hidden=["support", "boundary"],
            ranges=RANGES,
            selection=[central],
            page="Kernel",
            kernel=KernelChoices(view="bump"),
            notes="Distances are in the units of the columns, which is why a table is scaled "
            "before γ means anything.",
        ),
        step(
            "Books differ about σ",
            r"Some notes write $\gamma = 1/\sigma^2$, without the 2. The same kernel, with "
            r"$\gamma = 0.5$, then has $\sigma = 1.41$ and not 1. Before you copy a $\sigma$ from "
            "a book, look at its formula.",
            r"Type 1 into the second $\sigma$ and press Enter. $\gamma$ doubles to 1, and the "
            "boundary changes.",
            moons,
            hidden=PLAIN,
            ranges=RANGES,
            page="Notation",
            demo="type 1 into σ without the 2",
        ),
        step(
            "From σ to γ",
            r"A paper writes its kernel as $\exp({-r^2}/(2\sigma^2))$, with $\sigma = 0.25$.",
            "",
            moons,
            controls="gamma",
            hidden=PLAIN,
            ranges=RANGES,
            exercise=number(
                r"Which $\gamma$ gives the same kernel?",
                8,
                0.05,
                hint=r"Match the exponents: $\gamma$ is whatever multiplies $-r^2$.",
                explanation=r"$\gamma = 1/(2 \times 0.0625)$ $= 8$. Without the 2 you would get "
                "16, a narrower bump than the paper’s.",
            ),
        ),
        step(
            "A small γ is too stiff",
            r"At $\gamma = 0.01$ each bump spans all the data, and the boundary is almost "
            "straight. It cannot follow the bends between the classes: this is **underfitting**. "
            "The training error is the share of these points that it gets wrong.",
            r"Raise $\gamma$ to 0.5. The boundary finds the bends, and the training error falls.",
            stiff,
            controls="gamma training_error",
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "A large γ memorises",
            r"At $\gamma = 30$ a bump barely reaches the next point. Nearly every point is a "
            "support vector, and strays get islands of their own. The training error is 0, but "
            "the model has learnt the noise. This is **overfitting**.",
            "Drag a lone B point to the top left. Its island goes too, and the error stays at 0.",
            spiky,
            controls="training_error support_vectors",
            hidden=PLAIN,
            ranges=RANGES,
            notes="Far from every point all bumps are 0, so the intercept alone decides the class "
            "of the background.",
            demo="drag (2.66, 2) (0, 2.2) (-3, 2.5)",
        ),
        step(
            "From stiff to spiky",
            r"As $\gamma$ grows, the boundary goes from a line to a curve, and then breaks into "
            "islands. The training error falls to 0 on the way. Judged by that alone, the "
            r"spikiest model would win, so it cannot choose $\gamma$ for us.",
            "Press play under the canvas. Pause where you would trust the boundary most.",
            stiff,
            controls="training_error",
            hidden=PLAIN,
            ranges=RANGES,
            play=Play("gamma", 0.01, 30.0),
            notes="Have the room call out when to stop, and note that γ for the next step.",
        ),
        step(
            "The best possible boundary",
            "These points come from a known distribution, so we can draw the dashed **Bayes "
            "boundary**, which no model can beat. A model’s true error is its error on fresh "
            r"points. At $\gamma = 30$ that is over twice the least possible.",
            r"Lower $\gamma$ to 0.5. The training error rises, but the true error drops close to "
            "the Bayes error.",
            spiky,
            controls="gamma training_error",
            overlays=["bayes"],
            hidden=PLAIN,
            ranges=RANGES,
            notes="Even the Bayes boundary gets some training points wrong. A training error "
            "below the Bayes error is a warning, not a success.",
        ),
        step(
            "Beat 87% on unseen points",
            "The score is measured on fresh points of the same distribution, which the model "
            "never saw.",
            "",
            spiky,
            controls="gamma score training_error",
            hidden=PLAIN,
            ranges=RANGES,
            exercise=task(
                r"Choose a $\gamma$ that scores above 87%.",
                "unseen_score > 0.87",
                free="gamma",
                hint="Do not chase a training error of 0. Look for a boundary that bends, but has "
                "no islands.",
                explanation=r"From about $\gamma = 0.1$ to 0.3 the boundary follows the moons and "
                "ignores the strays. It gets some training points wrong, as the best boundary "
                "does.",
            ),
        ),
        step(
            "Test rows reveal overfitting",
            "With real data the true error is unknown, so we hold rows out. Only the 60 solid "
            "points are fitted, and none is wrong. Of the 30 hollow **test rows**, 11 are "
            "crossed: points of A that miss its islands. Their share estimates the true error.",
            r"Lower $\gamma$ to 0.5. Two solid points are now crossed, but only 4 hollow ones.",
            tested,
            controls="gamma training_error test_error",
            hidden=PLAIN,
            ranges=RANGES,
            notes="With 30 test rows, one row is over 3 points of error, so small differences "
            "mean nothing.",
        ),
        step(
            "Choosing by the test rows",
            r"You try fifty values of $\gamma$, and keep the one with the lowest test error.",
            "",
            with_model(tested, gamma=0.5),
            controls="gamma test_error",
            hidden=PLAIN,
            ranges=RANGES,
            exercise=choice(
                "As an estimate of its true error, that lowest test error tends to be",
                "too low",
                "too high",
                "just right, as the rows were never fitted",
                answer=0,
                hint="Each test error is the true error plus some luck. What kind of luck does "
                "the winner have?",
                explanation="The winner is partly the luckiest on these 30 rows. So choose "
                r"$\gamma$ by cross-validation, and look at the test rows once, at the end.",
            ),
        ),
    )
    return Lesson("γ and overfitting", steps)
