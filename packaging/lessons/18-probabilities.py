from kit import sample, step, with_model

from svmstudio.aids.loss.settings import LossChoices
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.project.snapshot import Lesson

RANGES = ((-4.4, 4.4), (-3.7, 3.3))
PLATT = LossChoices("platt")


def lesson() -> Lesson:
    clouds = sample(Sample("overlapping", 80, noise=0.45, seed=3), kernel="linear")
    rare = Sample("imbalanced", 150, noise=0.35, seed=3)
    steps = (
        step(
            "f is no probability",
            "The score f is 0 on the boundary and ±1 on the dashed margins, and it goes on "
            "growing beyond them. Further out means surer, but how sure? Even its scale is "
            "arbitrary: it changes with the cost C.",
            "Point at the far right, and read f below. Lower C to 0.01, and read it there again.",
            clouds,
            controls="C readout",
            hidden=["support", "errors"],
            ranges=RANGES,
        ),
        step(
            "Platt's curve maps f to P",
            "Platt scaling lines the points up by f, class A below and class B above, and fits "
            "an S-shaped curve. Its height P is the probability of class B. Two fitted numbers, "
            "also called A and B, set its steepness and its shift.",
            "Drag a point of A to the far right. It slides along the chart's bottom row, to where "
            "the curve gives A almost no chance.",
            clouds,
            hidden=["support", "errors"],
            ranges=RANGES,
            page="Loss",
            loss=PLATT,
        ),
        step(
            "It learns from held-out f",
            "This model makes no training error, so its own f would promise certainty. The curve "
            "uses each point's f from a fit that left it out, and there the classes mix. It also "
            "aims just short of 0 and 1, to stay modest.",
            "Lower γ to 0.1. Training errors appear, yet the held-out classes part better.",
            with_model(clouds, kernel="rbf", gamma=10.0, C=100.0),
            controls="gamma training_error",
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Loss",
            loss=PLATT,
        ),
        step(
            "Shading by probability",
            "Put f through the curve, and every place has a probability of B. The shading fades "
            "where the model is unsure. Between the 10% and 90% lines lies a wide band of "
            "doubt, which the boundary alone would hide.",
            "Lower C to 0.02. The scale of f shrinks, but the curve makes up for it: the band "
            "hardly changes.",
            with_model(clouds, probability=True),
            controls="C readout",
            overlays=["probability"],
            hidden=["support", "errors"],
            ranges=RANGES,
        ),
        step(
            "50% need not be f = 0",
            "B is rare here, and each of its points counts four times, which pushes the solid "
            "boundary towards A. The curve is fitted without those weights, so its dotted 50% "
            "line lies elsewhere. The boundary f = 0 decides the class, not P.",
            "Point between the solid line and the bold dotted one, and read below. The "
            "prediction is B, though A is likelier.",
            sample(rare, kernel="linear", class_weight=(("B", 4.0),), probability=True),
            controls="readout",
            overlays=["probability"],
            hidden=["support", "errors"],
            ranges=RANGES,
        ),
        step(
            "Logistic needs no second fit",
            "Under the logistic loss, f itself estimates the log of the odds on B, so P = 1/(1 + "
            "exp(−f)). No curve is fitted, and 50% falls exactly on the boundary. But nothing "
            "now makes up for a poor C.",
            "Lower C to 0.01. The penalty flattens f, and the band of doubt spreads over nearly "
            "every point.",
            with_model(clouds, loss="logistic"),
            controls="C",
            overlays=["probability"],
            hidden=["errors"],
            ranges=RANGES,
        ),
        step(
            "An estimate, not the truth",
            "These points were generated, so the true probabilities are known: the dashed lines, "
            "with the Bayes boundary at 50%. Platt's dotted lines, learnt from 80 points, come "
            "close. With real data, only unseen rows can tell you how close.",
            "Choose the RBF kernel. The dotted lines bend to follow the noise; the true ones stay.",
            clouds,
            controls="kernel",
            overlays=["probability", "bayes"],
            hidden=["support", "errors", "boundary"],
            ranges=RANGES,
        ),
    )
    return Lesson("Probabilities", steps)
