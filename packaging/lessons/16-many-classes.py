from dataclasses import replace

import numpy as np
from kit import Place, drawing, sample, step, with_model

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
    blobs = sample(Sample("blobs", 60, noise=0.2, seed=2, classes=5), gamma=0.3)
    steps = (
        step(
            "One machine for each pair",
            "An SVM parts only two classes, by the sign of its score f. With three, one-vs-one "
            "fits a machine to each pair. This one has learnt B against A, and has never seen a "
            "point of C.",
            "Drag a point of C anywhere: this line stays put. Then choose another machine under "
            "the picture.",
            drawing(*clusters, kernel="linear", C=10.0),
            overlays=Overlays(frozenset({"machines"}), machine=0),
            hidden=["shading", "errors"],
            ranges=RANGES,
        ),
        step(
            "The most votes win",
            "At any place, each machine votes for one of its two classes. The grey point has no "
            "class yet: A gets two votes there, and wins. Σf adds up a class's scores f, each "
            "counted as positive when it favours that class.",
            "Drag the grey point right round the middle. One vote changes hands at each line.",
            with_probe(clusters, (-2.2, 2.5)),
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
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
        ),
        step(
            "The larger sum breaks a tie",
            "Among tied classes, the one with the larger sum Σf wins: it won its duel clearly, "
            "or lost only narrowly. So the triangle is shared out, and every place has a class.",
            "Drag the grey point about inside the triangle. The votes stay tied, but the leader "
            "changes at each bold line.",
            pinwheel,
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
        ),
        step(
            "One against all the rest",
            "One-vs-all fits one machine to each class, against all the others together. In the "
            "middle no machine claims a place, and further out two may claim it. So signs are not "
            "enough: the largest f wins, even if it is negative. Some books say the largest "
            "distance.",
            "Drag the grey point into a hatched wedge at the edge, where two scores are positive.",
            with_model(with_probe(clusters, (0.1, 0.35)), multiclass="ova"),
            overlays=["machines"],
            hidden=["support", "errors"],
            ranges=RANGES,
            selection=[PROBE],
        ),
        step(
            "The rest can be harder",
            "No straight line parts B from A and C together. Its one-vs-all machine gives up, "
            "with f = −1 everywhere, and B wins only where the others score lower still. That "
            "leaves B no margin at all, though each pair on its own is easy.",
            "Switch to one-vs-one. The borders move to the middle of the gaps.",
            drawing(*stripes, kernel="linear", C=10.0, multiclass="ova"),
            controls="multiclass",
            hidden=["support", "margins", "errors"],
            ranges=RANGES,
        ),
        step(
            "Many small, or a few large",
            "With k classes, one-vs-one fits k(k − 1)/2 machines, each on two classes' points: "
            "10 for these five. One-vs-all fits only k, but each on all the points. With a "
            "flexible kernel, its solid borders and the dashed ones of one-vs-one mostly agree.",
            "Switch between the two rules. They differ mainly where there are no points.",
            with_model(blobs, multiclass="ova"),
            controls="multiclass",
            hidden=["support", "margins"],
            ranges=RANGES,
            pinned=blobs,
        ),
    )
    return Lesson("Many classes", steps)
