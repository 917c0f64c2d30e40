import numpy as np
from kit import sample, step, with_model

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
    x1, x2 = (column.values for column in moons.dataset.columns)
    central = int(np.hypot(x1, x2).argmin())
    steps = (
        step(
            "γ sets a point's reach",
            "The RBF kernel exp(−γr²) fades with the distance r. We can also give it a width σ, "
            "with γ = 1/(2σ²). Here γ = 0.5, so σ = 1: at distance 1, the similarity is down to "
            "about 0.6. A larger γ means a shorter reach.",
            "Set γ to 2. Four times the γ halves σ, and the bump shrinks.",
            moons,
            controls="gamma",
            hidden=["support", "boundary"],
            ranges=RANGES,
            selection=[central],
            page="Kernel",
            kernel=KernelChoices(view="bump"),
        ),
        step(
            "Books differ about σ",
            "Some notes write γ = 1/σ², without the 2. The same kernel, with γ = 0.5, "
            "then has σ = 1.41 and not 1. Before you copy a σ from a book, look at its formula.",
            "Type 1 into the second σ and press Enter. γ doubles to 1, and the boundary changes.",
            moons,
            hidden=PLAIN,
            ranges=RANGES,
            page="Notation",
        ),
        step(
            "A small γ is too stiff",
            "At γ = 0.01 each bump spans all the data, and the boundary is almost straight. It "
            "cannot follow the bends between the classes: this is underfitting. The training "
            "error is the share of these points that it gets wrong.",
            "Raise γ to 0.5. The boundary finds the bends, and the training error falls.",
            stiff,
            controls="gamma training_error",
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "A large γ memorises",
            "At γ = 30 a bump barely reaches the next point. Nearly every point is a support "
            "vector, and strays get islands of their own. The training error is 0, but the "
            "model has learnt the noise. This is overfitting.",
            "Drag a lone B point to the top left. Its island goes too, and the error stays at 0.",
            spiky,
            controls="training_error support_vectors",
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "From stiff to spiky",
            "As γ grows, the boundary goes from a line to a curve, and then breaks into "
            "islands. The training error falls to 0 on the way. Judged by that alone, the "
            "spikiest model would win, so it cannot choose γ for us.",
            "Press play under the canvas. Pause where you would trust the boundary most.",
            stiff,
            controls="training_error",
            hidden=PLAIN,
            ranges=RANGES,
            play=Play("gamma", 0.01, 30.0),
        ),
        step(
            "The best possible boundary",
            "These points come from a known distribution, so we can draw the dashed Bayes "
            "boundary, which no model can beat. A model's true error is its error on fresh "
            "points. At γ = 30 that is over twice the least possible.",
            "Lower γ to 0.5. The training error rises, but the true error drops close to the "
            "Bayes error.",
            spiky,
            controls="gamma training_error",
            overlays=["bayes"],
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "Test rows reveal overfitting",
            "Real data has no known distribution. So we hold rows out: the 30 hollow points play "
            "no part in the fit. Their error estimates the true error, and exposes what the "
            "training error hides. But choosing γ by them would spoil them: cross-validation does "
            "that job.",
            "Try γ = 0.5, then 0.01. The test error is lowest between the extremes.",
            spiky.with_validation(test=TestRows("30 held-out rows", np.arange(60, 90))),
            controls="gamma training_error test_error",
            hidden=PLAIN,
            ranges=RANGES,
        ),
    )
    return Lesson("γ and overfitting", steps)
