from dataclasses import replace

from kit import choice, sample, side_by_side, step, task

from svmstudio.aids.draw_again.settings import EACH_FIT, DrawAgain
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.project.snapshot import Lesson

MOONS = Sample("moons", 60, noise=0.45, seed=3)
RANGES = ((-4.2, 4.2), (-2.9, 2.9))
AGAIN = DrawAgain(boundaries=True)


def lesson() -> Lesson:
    stiff = sample(MOONS, kernel="linear", C=10.0)
    supple = sample(MOONS, gamma=10.0, C=10.0)
    costs = side_by_side(sample(MOONS, gamma=0.5), *({"C": C} for C in (0.03, 1.0, 30.0, 1000.0)))
    steps = (
        step(
            "Four costs, side by side",
            r"The same 60 points, fitted at four values of the \costC. The lowest is too stiff, "
            "and the highest strains after every point. Each title ends with the share of fresh "
            "points that its model gets right. The best lies in between.",
            "Drag a point deep into the other class. The high costs redraw their boundaries most.",
            costs,
            controls="score",
            hidden=["support", "margins", "errors"],
            ranges=RANGES,
            notes="Have the room vote for a picture before you point out the scores.",
            demo="drag (-1.05, 1.96) (0, 0) (1.0, -1.5)",
        ),
        step(
            "Variance: the luck of the sample",
            "These points are only one sample of many that could have been drawn. Each faint line "
            "is the same model fitted to another sample. They lie far apart: that is "
            "**variance**. Yet their bold average follows the moons well.",
            r"Lower $\gamma$ to 0.3. The faint lines draw together.",
            supple,
            controls="gamma",
            hidden=["shading", "boundary", "errors"],
            ranges=RANGES,
            draw_again=AGAIN,
            notes="In practice there is one sample, so we hold one faint line and never see "
            "the others. The average is a vote of all 25 fits.",
        ),
        step(
            "Bias: the wrong shape",
            "Straight lines agree with each other, whatever the sample. But they all make the "
            "same mistake, and so does their average: that is **bias**. No line can follow the "
            "best possible boundary, which is dashed.",
            "Press **Again** for 25 other samples. The average hardly moves.",
            stiff,
            overlays=["bayes"],
            hidden=["shading", "boundary", "errors"],
            ranges=RANGES,
            draw_again=AGAIN,
            demo="press Again",
        ),
        step(
            "The cost trades one for the other",
            "The four costs again, each fitted to the same 25 samples. At a low cost the average "
            "is too stiff: bias. At a high cost the average is good, but single fits stray far "
            "from it: variance.",
            "Click each title in turn, and read its errors under the pictures.",
            costs,
            hidden=["shading", "boundary", "errors"],
            ranges=RANGES,
            draw_again=AGAIN,
            notes="With a budget in place of the cost, the order is reversed: a large budget "
            "means high bias and low variance.",
            demo="; ".join(rf"click (0.3, 0.5) in RBF SVM, \cost {C}," for C in (1, 30, 1000)),
        ),
        step(
            "The error has three parts",
            "The classes overlap, so even the best boundary errs: that is **noise**. The average "
            "fit adds **bias**, and a single fit adds **variance**. As $\\gamma$ grows, bias "
            "gives way to variance, so their sum is least in between.",
            "Drag along the chart to the bottom of the valley.",
            sample(MOONS, gamma=0.01, C=10.0),
            controls="gamma",
            hidden=["shading", "errors"],
            ranges=RANGES,
            draw_again=DrawAgain(boundaries=True, chart="gamma"),
            notes="For squared error the three parts add up by algebra. For a count of mistakes "
            "they are defined as these differences, and variance can even help a little.",
            demo="drag (-2, 10) (-1.2, 10) (-0.5, 10) in Error along a setting",
        ),
        step(
            "Find the valley",
            "This model is far too supple.",
            "",
            supple,
            controls="gamma",
            hidden=["shading", "boundary", "errors"],
            ranges=RANGES,
            draw_again=AGAIN,
            exercise=task(
                r"Set $\gamma$ so that a typical fit errs on less than 9.5% of fresh points.",
                "draw_again.error < 0.095",
                free="gamma",
                hint="Go down until the faint lines agree, but stop before they straighten.",
                explanation=r"Near $\gamma = 0.3$ the average is almost the best boundary, and "
                "single fits stay close to it.",
            ),
        ),
        step(
            "More points cure only variance",
            "A straight and a supple model, each on 25 samples of 60 points. The straight one "
            "errs through bias, and the supple one through variance. With so few points, the "
            "straight one is ahead.",
            "Set **Points** to 400. The supple model overtakes; the straight one barely gains.",
            side_by_side(stiff, {}, {"kernel": "rbf", "gamma": 10.0}),
            controls="data",
            hidden=["shading", "boundary", "errors"],
            draw_again=DrawAgain(boundaries=True, chart=EACH_FIT),
            demo="type 400 into Points",
        ),
        step(
            "Telling which, from one sample",
            "With real data there are no fresh samples. A **learning curve** fits the model to "
            "more and more of the points that you have. A wide gap between its score on those "
            "points and on held-back ones means variance. Two low curves that meet mean bias.",
            r"Lower $\gamma$ to 0.01. The curves meet, far below the best possible 93%.",
            sample(replace(MOONS, size=200, seed=5), gamma=10.0, C=10.0),
            controls="gamma",
            hidden=["support", "margins", "errors"],
            draw_again=DrawAgain(curve=True),
        ),
        step(
            "What would help?",
            "Look at the faint lines, and at the three errors under the picture.",
            "",
            sample(MOONS, gamma=0.01, C=1.0),
            hidden=["shading", "boundary", "errors"],
            ranges=RANGES,
            draw_again=AGAIN,
            exercise=choice(
                "Which change would lower this model's error most?",
                "Twice as many points",
                r"A larger $\gamma$, such as 0.3",
                r"A smaller \costC",
                answer=1,
                hint="Does the average do much better than a typical fit?",
                explanation="The average is about as bad as a single fit, so the error is bias. "
                "Only a more flexible model removes it.",
            ),
        ),
    )
    return Lesson("Bias and variance", steps)
