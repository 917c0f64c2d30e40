from dataclasses import replace

import numpy as np
from kit import sample, step, with_model

from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.search.followups import with_logistic
from svmstudio.analysis.validation import TestRows
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.document import Document
from svmstudio.session.project.snapshot import Lesson, Search, Step

RANGES = ((-4.0, 4.8), (-2.9, 3.2))
SEEN = 80
COARSE = Plan(
    {"C": (0.1, 1.0, 10.0, 100.0, 1000.0), "gamma": (0.01, 0.1, 1.0, 10.0, 100.0)}, refine=False
)
FINE = replace(COARSE, refine=True)
ALONG_GAMMA = COARSE.listing(
    C=(10.0,), gamma=(0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
)


def searched(document: Document, plan: Plan) -> Search:
    """The map, and the document with its best cell applied."""
    result = with_logistic(
        search(document.training, document.recipe, plan=plan, validation=document.validation),
        Task(),
    )
    return result, with_model(document, **result.winner.setting.values)


def planned(made: Step) -> Step:
    found = made.state.search
    plan = found[0].study.plan if found else COARSE
    return replace(made, state=replace(made.state, plan=plan))


def lesson() -> Lesson:
    whole = sample(Sample("moons", 2 * SEEN, noise=0.5, seed=1), C=10.0, gamma=30.0)
    whole = whole.with_validation(metric="accuracy")
    wiggly = replace(whole, dataset=whole.dataset.take(np.arange(SEEN)))
    tested = whole.with_validation(test=TestRows("Fresh points", np.arange(SEEN, 2 * SEEN)))
    coarse, fine, honest = searched(wiggly, COARSE), searched(wiggly, FINE), searched(tested, FINE)
    steps = (
        step(
            "Training error misleads",
            "This boundary gets all 80 training points right. Yet its true error, on fresh points "
            "from the same source, is about 20%. The dashed line is the best possible. Training "
            "error rewards learning by heart, so it cannot choose the cost C or the kernel's γ.",
            "Lower γ to 0.3. The training error rises, while the true error halves.",
            wiggly,
            controls="gamma training_error",
            overlays=["bayes"],
            hidden=["margins", "support"],
            ranges=RANGES,
        ),
        step(
            "Hold one fold back",
            "Real data comes with no true error. So deal the points into 10 stratified folds, "
            "each with the same mix of A and B. Fit on nine, and score on the ringed tenth. Give "
            "every fold a turn: the mean score is the cross-validated accuracy.",
            "Choose other folds under the picture. Then lower γ to 0.3, and watch the mean rise.",
            wiggly,
            controls="gamma",
            overlays=["folds"],
            ranges=RANGES,
        ),
        step(
            "Validation has a peak",
            "As γ grows, accuracy on the training folds climbs to 1. Accuracy on the held-back "
            "folds peaks at γ = 0.3, then falls. To the left the model is too stiff; to the right "
            "it overfits. The band is one standard error (SE), the mean’s uncertainty, each way.",
            "Slide γ to the peak, and on to the far left. Watch the boundary.",
            wiggly,
            controls="gamma",
            hidden=["margins", "support"],
            ranges=RANGES,
            search=(searched(wiggly, ALONG_GAMMA)[0], wiggly),
            page="Tune",
        ),
        step(
            "First a coarse grid",
            "C and γ act together, so search both at once, in steps of ten times. Each of these "
            "25 cells is a whole cross-validation, on the same folds. Brighter is better, and "
            "the star marks the best.",
            "Click the top right cell, then the bottom left: one overfits, the other is too stiff.",
            coarse[1],
            controls="training_error",
            hidden=["margins", "support"],
            ranges=RANGES,
            search=coarse,
            page="Tune",
        ),
        step(
            "Then a finer one",
            "Finer grids close in around the best cell, and the score rises from 0.925 to 0.938. "
            "That is just one more point right. Dotted cells lie within one standard error of "
            "the best: these folds can hardly tell them apart.",
            "Drag a box over another part of the map to search it more finely.",
            fine[1],
            hidden=["margins", "support"],
            ranges=RANGES,
            search=fine,
            page="Tune",
        ),
        step(
            "The winner is optimistic",
            "The best of many noisy scores is partly the luckiest, so 0.938 tends to flatter. "
            "Only rows that the search never saw give an honest score, like these 80 hollow "
            "test points. Use them once, at the end.",
            "Press Test rows, and compare the honest score with the validation score.",
            honest[1],
            hidden=["margins", "support", "errors"],
            ranges=RANGES,
            search=honest,
            page="Tune",
        ),
        step(
            "Learn nothing from the fold",
            "Standardising subtracts a column's mean and divides by its spread. Both are learnt "
            "from data, so each round learns them anew, without its ringed points. The same goes "
            "for filling gaps and coding categories. What you score on must never shape the fit.",
            "Drag a ringed point far away: neither the scaling nor the boundary moves. "
            "Now drag one without a ring.",
            with_model(fine[1], scale="standard", gamma=1.5),
            overlays=["folds"],
            ranges=RANGES,
        ),
    )
    return Lesson("Cross-validation and the grid", tuple(map(planned, steps)))
