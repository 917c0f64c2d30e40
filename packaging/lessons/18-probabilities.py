from kit import choice, number, sample, step, task, with_model

from svmstudio.aids.loss.settings import LossChoices
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.project.snapshot import Lesson

RANGES = ((-4.4, 4.4), (-3.7, 3.3))
PLATT = LossChoices("platt")


def lesson() -> Lesson:
    clouds = sample(Sample("overlapping", 80, noise=0.45, seed=3), kernel="linear")
    rare = Sample("imbalanced", 150, noise=0.35, seed=3)
    weighted = sample(rare, kernel="linear", class_weight=(("B", 4.0),), probability=True)
    logistic = with_model(clouds, loss="logistic")
    steps = (
        step(
            "f is no probability",
            r"The score $f$ is 0 on the boundary and $\pm 1$ on the dashed margins, and it goes "
            "on growing beyond them. Further out means surer, but how sure? Even its scale is "
            r"arbitrary: it changes with the \costC.",
            r"Point at the far right, and read $f$ below. Lower the \costC to 0.01, and read it "
            "there again.",
            clouds,
            controls="C readout",
            hidden=["support", "errors"],
            ranges=RANGES,
            notes="Ask what odds the room would give at $f = 2$. Nobody can say: the margin only "
            "fixes a unit.",
        ),
        step(
            "Platt's curve maps f to P",
            "Platt scaling lines the points up by $f$, class A below and class B above, and fits "
            "an S-shaped curve. Its height $P$ is the probability of B:\n\n"
            r"$$P = \frac{1}{1 + e^{-(\mathrm{slope} \cdot f + \mathrm{shift})}}$$",
            "Drag a point of A to the far right. It slides along the chart's bottom row, to where "
            "the curve gives A almost no chance.",
            clouds,
            hidden=["support", "errors"],
            ranges=RANGES,
            page="Loss",
            loss=PLATT,
            notes="This is logistic regression with $f$ as its only column. Platt's paper gives "
            "both constants the opposite sign.",
            demo="drag (-3.94, 0.46) (0, 0.5) (4, 0.9)",
        ),
        step(
            "Read the curve",
            "The slope and the shift stand beside the chart.",
            "",
            clouds,
            hidden=["support", "errors"],
            ranges=RANGES,
            page="Loss",
            loss=PLATT,
            exercise=number(
                "A point lies on B's margin, at $f = 1$. What is its probability of B, from 0 "
                "to 1?",
                0.74,
                0.03,
                hint="Go up from $f = 1$ to the violet curve, or put $f = 1$ in the formula.",
                explanation="A point on the margin is far from certain. Where the classes "
                "overlap, $f = 1$ is only a unit of length.",
            ),
        ),
        step(
            "It learns from held-out f",
            "This model makes no training error, so its own $f$ would promise certainty. The "
            "curve uses each point's $f$ from a fit that left it out, and there the classes mix. "
            "It also aims just short of 0 and 1, to stay modest.",
            r"Lower $\gamma$ to 0.1. Training errors appear, yet the held-out classes part better.",
            with_model(clouds, kernel="rbf", gamma=10.0, C=100.0),
            controls="gamma training_error",
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Loss",
            loss=PLATT,
            notes="The price is five more fits, which is why probabilities are off by default.",
        ),
        step(
            "Shading by probability",
            "Put $f$ through the curve, and every place has a probability of B. The shading fades "
            "where the model is unsure. Between the 10% and 90% lines lies a wide band of "
            "doubt, which the boundary alone would hide.",
            r"Lower the \costC to 0.02. The scale of $f$ shrinks, but the curve makes up for it: "
            "the band hardly changes.",
            with_model(clouds, probability=True),
            controls="C readout",
            overlays=["probability"],
            hidden=["support", "errors"],
            ranges=RANGES,
        ),
        step(
            "50% need not be f = 0",
            "B is rare here, and its class weight is 4, which pushes the solid boundary towards "
            "A. The curve is fitted without class weights, so its dotted 50% line lies "
            "elsewhere. The boundary $f = 0$ decides the class, not $P$.",
            "Point between the solid line and the bold dotted one, and read below. The "
            "prediction is B, though A is likelier.",
            weighted,
            controls="readout",
            overlays=["probability"],
            hidden=["support", "errors"],
            ranges=RANGES,
            notes="That is no fault. Where missing a B is four times as bad, it pays to say B at "
            "well under 50%.",
        ),
        step(
            "On the boundary",
            "The same model: B is rare, and has a class weight of 4.",
            "",
            weighted,
            controls="readout",
            overlays=["probability"],
            hidden=["support", "errors"],
            ranges=RANGES,
            exercise=choice(
                "A new point falls exactly on the solid boundary. Which class is likelier?",
                "A",
                "B",
                "Neither: the chances are even",
                answer=0,
                hint="On which side of the bold dotted line does the boundary lie?",
                explanation="The class weight makes the model say B sooner. It does not make B "
                "any more common.",
            ),
        ),
        step(
            "Logistic needs no second fit",
            "Under the logistic loss, $f$ itself estimates the log of the odds on B:\n\n"
            r"$$P = \frac{1}{1 + e^{-f}}$$"
            "\n\nNo curve is fitted, and 50% falls exactly on the boundary. But nothing now makes "
            "up for a poor cost.",
            r"Lower the \costC to 0.01. The penalty flattens $f$, and the band of doubt spreads "
            "over nearly every point.",
            logistic,
            controls="C",
            overlays=["probability"],
            hidden=["errors"],
            ranges=RANGES,
        ),
        step(
            "Make it surer",
            "This logistic model is too timid. It gives no point 90% for either class, so the "
            "10% and 90% lines are out of sight.",
            "",
            with_model(logistic, C=0.002),
            controls="C",
            overlays=["probability"],
            hidden=["errors"],
            ranges=RANGES,
            exercise=task(
                "Bring at least 20 points outside the band between the 10% and 90% lines.",
                "sure_points >= 20",
                free="C",
                hint=r"The penalty on $\|\w\|^2$ keeps $f$ flat. What weakens it?",
                explanation="A higher cost lets $f$ grow steeper. The band soon stops narrowing, "
                "because these classes really do overlap.",
            ),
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
            notes="The true lines are straight because both clouds are Gaussian with one spread.",
        ),
    )
    return Lesson("Probabilities", steps)
