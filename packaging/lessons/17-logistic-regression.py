from kit import choice, drawing, sample, side_by_side, step, task, with_model

from svmstudio.aids.draw_again.settings import EACH_FIT, DrawAgain
from svmstudio.aids.loss.settings import LossChoices
from svmstudio.aids.runaway.settings import Runaway
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.scikit.logistic import Logistic
from svmstudio.session.project.snapshot import Lesson

RANGES = ((-4.6, 4.6), (-2.9, 2.9))
NEAR_A = [(-0.9, 1.3), (-0.7, -0.2), (-0.6, -1.5), (-1.6, 0.6), (-1.8, 1.8)]
NEAR_B = [(0.6, 1.5), (0.8, 0.1), (0.9, -1.3), (1.7, -0.6), (1.6, -1.9)]
FAR_B = [(1.2, 1.9), (1.8, 1.3), (1.3, 2.6), (1.9, 2.2), (2.6, 1.6), (2.6, 2.5)]
FAR_A = [(-x, -y) for x, y in FAR_B]
STRAY_A, STRAY_B = (0.3, -0.6), (-0.3, 0.7)


def lesson() -> Lesson:
    a, b = [*NEAR_A, *FAR_A], [*NEAR_B, *FAR_B]
    svm = drawing([*a, STRAY_A], [*b, STRAY_B], kernel="linear")
    logistic = with_model(svm, loss="logistic")
    far = [row for row, place in enumerate([*a, STRAY_A, *b]) if place in FAR_A + FAR_B]
    apart = drawing(a, b, kernel="linear", C=float("inf"))
    moons = sample(Sample("moons", 60, noise=0.3, seed=1), C=10.0, gamma=0.5)
    unpenalised = drawing(a, b, learner=Logistic(C=float("inf")))
    clouds = sample(Sample("overlapping", 30, noise=0.1, seed=1), kernel="linear")
    clumps = sample(Sample("mixture", 200, noise=0.1, seed=1), kernel="linear")
    each_fit = DrawAgain(boundaries=True, chart=EACH_FIT)
    steps = (
        step(
            "Two fits, nearly one line",
            "The dashed line is a linear SVM, pinned in place. The solid one is logistic "
            "regression on the same points. Both draw the line where a score $f$ is 0, and both "
            r"minimise $$\tfrac{1}{2}\|\w\|^2 + \cost \cdot \sum \text{loss}.$$ Only the loss "
            "differs.",
            "Switch the loss to Hinge. The solid line lands on the dashed one.",
            logistic,
            controls="loss",
            hidden=["support", "margins"],
            ranges=RANGES,
            pinned=svm,
        ),
        step(
            "Two losses, one shape",
            "With $y = -1$ for A and $+1$ for B, $yf$ is positive on a point's own side. The "
            r"SVM's hinge loss is exactly 0 from $yf = 1$ on. The logistic loss, $\log(1 + "
            "e^{-yf})$, rounds off that corner and never quite reaches 0.",
            "Switch the loss to Logistic. Now all 24 points pay something.",
            svm,
            controls="loss",
            hidden=["support"],
            ranges=RANGES,
            page="Loss",
            loss=LossChoices(curves=frozenset({"hinge", "logistic"})),
        ),
        step(
            "Every point counts",
            r"A point's multiplier $\alpha$ is the \costC times the steepness of its loss. The "
            r"logistic loss is nowhere flat, so every $\alpha$ is above 0, though it fades with "
            "distance. The hinge is flat beyond the margin, so only support vectors count.",
            "Switch the loss to Hinge. Beyond the margin, every halo vanishes.",
            with_model(logistic, C=0.3),
            controls="loss",
            overlays=["alpha"],
            hidden=["errors"],
            ranges=RANGES,
        ),
        step(
            "Far points still pull",
            "The 12 selected points lie safely on their own side. Yet without them, logistic "
            "regression would draw the dotted line. To the SVM they are outside the margin, and "
            "might as well not exist.",
            "Switch the loss to Hinge. The dotted line and the solid one become the same.",
            logistic,
            controls="loss",
            overlays=["without"],
            hidden=["errors"],
            ranges=RANGES,
            selection=far,
            notes="This is the price of probabilities: they must be right far from the boundary "
            "too.",
        ),
        step(
            "Far mistakes pull alike in both",
            "The selected point lies deep on the wrong side. There both losses rise as straight "
            r"lines with the same slope. So its $\alpha$ equals the \costC for the hinge, and "
            "almost does for the logistic loss, however much further it strays.",
            r"Drag it further left: its $\alpha$, under the picture, stays below $\cost = 1$. "
            "Then switch to Hinge.",
            drawing(a, [*b, (-3.2, -0.2)], kernel="linear", loss="logistic"),
            controls="loss",
            overlays=["alpha"],
            hidden=["errors"],
            ranges=RANGES,
            selection=[len(a) + len(b)],
            demo="drag selected (-4.3, -0.2)",
        ),
        step(
            "Only the penalty holds it",
            "Logistic regression turns $f$ into a probability of B. When a line parts the "
            r"classes, a steeper $f$ always loses less, so only the penalty keeps $\w$ finite. "
            r"As the \costC grows, the line turns towards the dashed hard margin, where the SVM "
            "simply stops.",
            r"Raise the \costC to 1000. The 10% and 90% lines close in, towards certainty "
            "everywhere.",
            with_model(apart, loss="logistic", C=0.1),
            controls="C",
            overlays=["probability"],
            ranges=RANGES,
            pinned=apart,
        ),
        step(
            "Without a penalty it runs away",
            "Classical logistic regression has no penalty. On these points it has no solution "
            r"either: every step of the solver makes $\|\w\|$ longer and the loss smaller, "
            "without end. Whatever a program reports here is only where it gave up.",
            "Drag along the chart to step 25. The 10% and 90% lines close in on the boundary.",
            unpenalised,
            ranges=RANGES,
            runaway=Runaway(step=2),
            notes="This is why statistics packages warn of fitted probabilities of 0 or 1. The "
            "hard-margin SVM has exactly one solution on the same points.",
            demo="drag (2, 5) (12, 5) (25, 5) in Steps without a penalty",
        ),
        step(
            "Stop the runaway",
            "The chart follows every change that you make to the points.",
            "",
            unpenalised,
            ranges=RANGES,
            runaway=Runaway(step=25),
            exercise=task(
                "Move a point so that the run settles.",
                "runaway.endless == false",
                free="move",
                hint="It runs away as long as some straight line parts the classes.",
                explanation="Now every line has a point on its wrong side. A steeper $f$ makes "
                "that point pay more, so there is a best length.",
            ),
            demo="drag (-0.7, -0.2) (0.5, -0.4) (1.6, 0.4)",
        ),
        step(
            "Where logistic regression wins",
            "One sample proves little, so both models are fitted to the same 25. For two round "
            "clouds, the log-odds really are a straight function of the place, just as logistic "
            "regression assumes. It makes good use of every point, and wins by a little, even "
            "though the clouds lie well apart.",
            "Press **Again** a few times. Its lead is small, but it keeps it.",
            side_by_side(clouds, {}, Logistic()),
            hidden=["shading", "boundary", "errors"],
            draw_again=each_fit,
            notes="A rule of thumb gives well-separated classes to the SVM. Against logistic "
            "regression with a penalty, these samples do not bear it out.",
            demo="press Again",
        ),
        step(
            "Where the SVM wins",
            "Here the log-odds are far from straight: one clump of B lies among A. To give it "
            "some probability, logistic regression shifts its line into the clumps of A. The SVM "
            "owes no probabilities, keeps closer to the gap, and errs less on every sample.",
            r"Set the SVM's \costC to 0.1, then 100. It wins at both.",
            side_by_side(clumps, {}, Logistic()),
            controls="C",
            hidden=["shading", "boundary", "errors"],
            draw_again=each_fit,
            notes="How much it gains depends on where the clumps lie. With both models straight, "
            "the gain is from the loss alone; a kernel would gain more.",
        ),
        step(
            "Kernels suit both",
            "Kernels do not belong to the SVM alone: this is kernel logistic regression, beside "
            "the dashed SVM. It gives probabilities, but must keep all 60 points to predict. The "
            "SVM keeps only its support vectors, and needs one more step for probabilities.",
            "Switch the loss to Hinge, and see how few points are ringed.",
            with_model(moons, loss="logistic"),
            controls="loss support_vectors",
            hidden=["margins"],
            ranges=RANGES,
            pinned=moons,
        ),
        step(
            "Which one moves?",
            "The selected point lies on its own side, outside the SVM's margin.",
            "",
            side_by_side(svm, {}, Logistic()),
            hidden=["errors"],
            ranges=RANGES,
            selection=[len(a) + 4],
            exercise=choice(
                "If it were deleted, which boundary would change, however slightly?",
                "Only the SVM's",
                "Only that of logistic regression",
                "Both",
                "Neither",
                answer=1,
                hint="Which loss is exactly 0 there?",
                explanation="Its hinge loss is 0 and flat, so the SVM does not feel it. The "
                "logistic loss is nowhere flat.",
            ),
        ),
    )
    return Lesson("SVM against logistic regression", steps)
