from kit import drawing, sample, step, with_model

from svmstudio.aids.loss.settings import LossChoices
from svmstudio.data.samples.shapes import Sample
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
    steps = (
        step(
            "Two fits, nearly one line",
            "The dashed line is a linear SVM, pinned in place. The solid one is logistic "
            "regression on the same points. Both draw the line where a score f is 0, and both "
            "minimise ½‖w‖² + C·Σ loss, where w is f's slope. Only the loss differs.",
            "Switch the loss to Hinge. The solid line lands on the dashed one.",
            logistic,
            controls="loss",
            hidden=["support", "margins"],
            ranges=RANGES,
            pinned=svm,
        ),
        step(
            "Two losses, one shape",
            "With y = −1 for A and +1 for B, y·f is positive on a point's own side. The SVM's "
            "hinge loss is exactly 0 from y·f = 1 on. The logistic loss, log(1 + exp(−y·f)), "
            "rounds off that corner and never quite reaches 0.",
            "Switch the loss to Logistic. Now all 24 points pay something.",
            svm,
            controls="loss",
            hidden=["support"],
            ranges=RANGES,
            page="Loss",
            loss=LossChoices(curves=frozenset({"hinge", "logistic"})),
        ),
        step(
            "Every point has a weight",
            "A point's weight α in the fit is C times the steepness of its loss. The logistic "
            "loss is nowhere flat, so every α is above 0, though it fades with distance. The "
            "hinge is flat beyond the margin, so only support vectors count.",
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
        ),
        step(
            "Far mistakes weigh alike in both",
            "The selected point lies deep on the wrong side. There both losses rise as straight "
            "lines with the same slope. So its weight α is exactly C for the hinge and almost C "
            "for the logistic loss, however much further it strays.",
            "Drag it further left: its α, under the picture, stays below C = 1. Then "
            "switch to Hinge.",
            drawing(a, [*b, (-3.2, -0.2)], kernel="linear", loss="logistic"),
            controls="loss",
            overlays=["alpha"],
            hidden=["errors"],
            ranges=RANGES,
            selection=[len(a) + len(b)],
        ),
        step(
            "Separable: it never settles",
            "Logistic regression turns f into a probability of B. When a line parts the classes, a "
            "steeper f always loses less, so only the penalty keeps w finite. As C grows, the "
            "line turns towards the dashed hard margin, where the SVM simply stops.",
            "Raise C to 1000. The 10% and 90% lines close in, towards certainty everywhere.",
            with_model(apart, loss="logistic", C=0.1),
            controls="C",
            overlays=["probability"],
            ranges=RANGES,
            pinned=apart,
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
    )
    return Lesson("SVM against logistic regression", steps)
