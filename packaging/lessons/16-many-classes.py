from dataclasses import replace

import numpy as np
from kit import Place, choice, drawing, number, sample, step, with_model

from svmstudio.aids.overlays.settings import Overlays
from svmstudio.data.samples.shapes import Sample
from svmstudio.data.table.dataset import NO_LABEL
from svmstudio.session.document import Document
from svmstudio.session.project.snapshot import Lesson

RANGES = ((-4.4, 4.4), (-4.0, 3.6))
CLUSTER = [(-0.9, 2.1), (0.0, 1.7), (0.9, 2.1), (-0.6, 2.9), (0.0, 2.4), (0.6, 2.9)]
BLADE = [(-1.2, 2.0), (-0.4, 2.5), (0.4, 2.0), (1.2, 2.5), (2.0, 2.0), (2.7, 2.4)]
STRIPE = [(x, y) for x in (-0.6, 0.6) for y in (-1.8, 0.0, 1.8)]
PROBE = 18
TIGHT = [(0.4, 1.0), (0.4, 2.0), (1.2, 1.5), (1.3, 2.5), (2.0, 1.1), (2.2, 2.0)]
APART = [(-1.2, -3.0), (0.0, -2.8), (1.2, -3.0), (-0.7, -3.6), (0.0, -3.3), (0.7, -3.6)]


def three_of(points: list[Place]) -> list[list[Place]]:
    """These points, and copies turned by a third and two thirds of a circle."""
    turned = np.exp(2j * np.pi * np.arange(3) / 3)[:, None] * (np.array(points) @ (1, 1j))
    return [[(z.real, z.imag) for z in copy] for copy in turned]


def with_probe(classes: list[list[Place]], probe: Place) -> Document:
    """The probe has no class, so no machine learns from it."""
    document = drawing(*classes[:2], [*classes[2], probe], kernel="linear", C=10.0)
    dataset = document.dataset
    labels = np.where(dataset.row_ids == PROBE, NO_LABEL, dataset.labels)
    return replace(document, dataset=replace(dataset, labels=labels))


def lesson() -> Lesson:
    clusters = three_of(CLUSTER)
    pinwheel = with_probe(three_of(BLADE), (0.15, 0.3))
    stripes = [[(x + shift, y) for x, y in STRIPE] for shift in (-2.6, 0.0, 2.6)]
    uneven = [[(-x, y) for x, y in TIGHT], TIGHT, APART]
    blobs = sample(Sample("blobs", 60, noise=0.2, seed=2, classes=5), gamma=0.3)
    steps = (
        step(
            "One machine for each pair",
            "An SVM parts only two classes, by the sign of its score $f$. With three, "
            "**one-vs-one** fits a machine to each pair. This one has learnt B against A, and "
            "has never seen a point of D.",
            "Drag a point of D anywhere: this line stays put. Then choose another machine under "
            "the picture.",
            drawing(*clusters, kernel="linear", C=10.0),
            overlays=Overlays(frozenset({"machines"}), machine=0),
            hidden=["shading", "errors"],
            ranges=RANGES,
            demo="drag (2.21, -1.97) (0.5, -0.5) (-2.5, 1.5)",
        ),
        step(
            "The most votes win",
            "At any place, each machine votes for one of its two classes. The grey point has no "
            r"class yet: A gets two votes there, and wins. $\Sigma f$ adds up a class's scores "
            "$f$, each counted as positive when it favours that class.",
            "Drag the grey point right round the middle. One vote changes hands at each line.",
            with_probe(clusters, (-2.2, 2.5)),
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
            demo="drag selected (-1.4, 0) (0, -1.4) (1.4, 0) (0, 1.2)",
        ),
        step(
            "Votes can tie",
            "Here the three lines do not meet in one place. In the hatched triangle each class "
            "beats one rival and loses to the other, as in rock, paper, scissors. With one vote "
            "each, counting cannot decide.",
            "Drag the grey point out across each side of the triangle. Each has another winner.",
            pinwheel,
            overlays=["machines"],
            hidden=["support", "errors", "boundary", "shading"],
            ranges=RANGES,
            selection=[PROBE],
            demo="drag selected (-0.2, 1.1) (-0.9, -0.7) (1.1, -0.4)",
            notes="Ask for a fair way to break the tie before you go on.",
        ),
        step(
            "The larger sum breaks a tie",
            "Among tied classes, the one with the larger sum $\\Sigma f$ wins: it won its duel "
            "clearly, or lost only narrowly. So the triangle is shared out, and every place has a "
            "class.",
            "Drag the grey point about inside the triangle. The votes stay tied, but the leader "
            "changes at each bold line.",
            pinwheel,
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
            demo="drag selected (0.2, 0.4) (-0.45, 0) (0.25, -0.4)",
            notes="This is scikit-learn's rule with break_ties=True. LIBSVM gives a tie to the "
            "first class.",
        ),
        step(
            "One against all the rest",
            "**One-vs-all** fits one machine to each class, against all the others together. In "
            "the middle no machine claims a place, and further out two may claim it. So signs "
            "are not enough: the largest $f$ wins, even if it is negative.",
            "Drag the grey point into a hatched wedge at the edge, where two scores are positive.",
            with_model(with_probe(clusters, (0.1, 0.35)), multiclass="ova"),
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
            demo="drag selected (2, 1) (3.5, 1.6)",
        ),
        step(
            "By score, or by distance",
            r"Some books give a place to the class with the largest *distance*, $f/\|\w\|$. That "
            r"is another rule, since each machine has its own $\|\w\|$. Here D stands apart, so "
            "its margin is wide and its $f$ changes slowly. In the hatched places the two "
            "rules disagree.",
            "Drag the grey point out of the hatching, and both columns of numbers name the same "
            "winner.",
            with_model(with_probe(uneven, (0.3, 0.0)), multiclass="ova"),
            overlays=Overlays(frozenset({"machines"}), by_distance=True),
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
            notes="The rules agree when all margins are equally wide. The model itself always "
            "decides by f, as scikit-learn does.",
            demo="drag selected (0.4, -1) (0.5, -2)",
        ),
        step(
            "Who wins by distance?",
            "At the grey point, $f$ is listed for each class. The machines of A and B have "
            r"$\|\w\| = 4.37$, and that of D has $\|\w\| = 0.53$.",
            "",
            with_model(with_probe(uneven, (0.1, -0.2)), multiclass="ova"),
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
            exercise=choice(
                "Which class would get the grey point by distance?",
                "A",
                "B",
                "D",
                answer=1,
                hint=r"Divide each $f$ by its own $\|\w\|$, and take the largest.",
                explanation="D has the largest $f$, but only because its $f$ falls so slowly. "
                "The point is nearest to the boundary of B.",
            ),
        ),
        step(
            "The rest can be harder",
            "No straight line parts B from A and D together. Its one-vs-all machine gives up, "
            "with $f = -1$ everywhere, and B wins only where the others score lower still. That "
            "leaves B no margin at all, though each pair on its own is easy.",
            "Switch to one-vs-one. The borders move to the middle of the gaps.",
            drawing(*stripes, kernel="linear", C=10.0, multiclass="ova"),
            controls="multiclass",
            hidden=["support", "margins", "errors"],
            ranges=RANGES,
        ),
        step(
            "Many small, or a few large",
            "With $k$ classes, one-vs-one fits $k(k-1)/2$ machines, each on two classes' "
            "points: 10 for these five. One-vs-all fits only $k$, but each on all the points. "
            "With a flexible kernel, its solid borders and the dashed ones of one-vs-one mostly "
            "agree.",
            "Switch between the two rules. They differ mainly where there are no points.",
            with_model(blobs, multiclass="ova"),
            controls="multiclass",
            hidden=["support", "margins"],
            ranges=RANGES,
            pinned=blobs,
        ),
        step(
            "Count the machines",
            "These five classes take 10 machines under one-vs-one.",
            "",
            blobs,
            hidden=["support", "margins"],
            ranges=RANGES,
            exercise=number(
                "How many does one-vs-one need for the ten digits, 0 to 9?",
                45,
                hint="One for each pair of classes.",
                explanation=r"$10 \cdot 9/2 = 45$, where one-vs-all needs 10. But each learns from "
                "only a fifth of the rows.",
            ),
        ),
    )
    return Lesson("Many classes", steps)
