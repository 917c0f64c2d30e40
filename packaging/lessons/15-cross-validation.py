from dataclasses import replace

import numpy as np
from kit import choice, number, sample, step, task, with_model

from svmstudio.analysis.search import Plan, search
from svmstudio.analysis.search.followups import with_logistic
from svmstudio.analysis.validation import TestRows
from svmstudio.core.tasks import Task
from svmstudio.data.samples.shapes import Sample
from svmstudio.session.document import Document, Source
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
    spirals = sample(Sample("spirals", 100, noise=0.8, seed=1), C=10.0, gamma=0.02)
    # With no known source, its score on unseen rows is the cross-validated one.
    spirals = replace(spirals.with_validation(metric="accuracy"), source=Source("Drawing"))
    steps = (
        step(
            "Training error misleads",
            "This boundary gets all 80 training points right. Yet its **true error**, on fresh "
            "points from the same source, is about 20%. The dashed line is the best possible. "
            r"Training error rewards learning by heart, so it cannot choose the \costC "
            r"or $\gamma$.",
            r"Lower $\gamma$ to 0.3. The training error rises, while the true error halves.",
            wiggly,
            controls="gamma training_error",
            overlays=["bayes"],
            hidden=["margins", "support"],
            ranges=RANGES,
            notes="Before you slide, ask who would trust this model: it makes no mistake. Point at "
            "an island around a single point. The true error is known only because we made the "
            "data ourselves.",
        ),
        step(
            "Hold one fold back",
            "Real data comes with no true error. So deal the points into 10 **folds**, each with "
            "the same mix of A and B. Fit on nine, and score on the ringed tenth. Each fold $k$ "
            "has a turn, and gives an accuracy $a_k$. Their mean is the cross-validated one:\n\n"
            r"$$\frac{a_1 + a_2 + \cdots + a_{10}}{10}$$",
            r"Choose other folds under the picture. Then lower $\gamma$ to 0.3: the mean rises.",
            wiggly,
            controls="gamma",
            overlays=["folds"],
            ranges=RANGES,
            notes="Go through three folds slowly: the boundary changes each time, since each is "
            "a new fit. One fold has only 8 points, so its score is noisy; hence the mean.",
        ),
        step(
            "Validation has a peak",
            r"As $\gamma$ grows, accuracy on the training folds climbs to 1. Accuracy on the "
            r"held-back folds peaks at $\gamma = 0.3$, then falls. To the left the model is too "
            "stiff; to the right it overfits. The band is one **standard error** (SE), the mean’s "
            "uncertainty, each way.",
            r"Slide $\gamma$ to the peak, and on to the far left. Watch the boundary.",
            wiggly,
            controls="gamma",
            hidden=["margins", "support"],
            ranges=RANGES,
            search=(searched(wiggly, ALONG_GAMMA)[0], wiggly),
            page="Tune",
        ),
        step(
            "Find the peak yourself",
            "Other points have their peak elsewhere. The mean accuracy is under the picture.",
            "",
            spirals,
            controls="gamma",
            overlays=["folds"],
            exercise=task(
                r"Choose $\gamma$ so that the cross-validated accuracy is 0.96 or more.",
                "unseen_score > 0.955",
                free="gamma",
                hint="The boundary is too stiff to follow the arms. Go up until the mean falls.",
                explanation=r"These arms are narrow, so they need a larger $\gamma$ than the moons "
                "did. No setting suits all data, which is why we validate.",
            ),
        ),
        step(
            "First a coarse grid",
            r"The \costC and $\gamma$ act together, so search both at once, in steps of ten times. "
            "Each of these 25 cells is a whole cross-validation, on the same folds. Brighter is "
            "better, and the star marks the best.",
            "Click the top right cell, then the bottom left: one overfits, the other is too stiff.",
            coarse[1],
            controls="training_error",
            hidden=["margins", "support"],
            ranges=RANGES,
            search=coarse,
            page="Tune",
            demo="click (0.77, 0.18) in Map of scores; click (0.2, 0.78) in Map of scores",
            notes="Hover over the cells: each previews its boundary. The same folds serve every "
            "cell, so that no setting wins by an easier split.",
        ),
        step(
            "What a search takes",
            "Every cell of this grid was scored by 10-fold cross-validation.",
            "",
            coarse[1],
            hidden=["margins", "support"],
            ranges=RANGES,
            search=coarse,
            page="Tune",
            exercise=number(
                "How many SVMs were fitted to score the whole grid?",
                250,
                hint="Count the cells. How many fits does one cross-validation take?",
                explanation=r"$5 \times 5$ cells with 10 fits each. A third setting would multiply "
                "that again, which is why a search starts coarse.",
            ),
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
            demo="drag (0.6, 0.58) (0.78, 0.8) in Map of scores",
        ),
        step(
            "The winner is optimistic",
            "The best of many noisy scores is partly the luckiest, so 0.938 tends to flatter. "
            "Only rows that the search never saw give an honest score, like these 80 hollow "
            "test points. Use them once, at the end.",
            "Press **Test rows**, and compare the honest score with the validation score.",
            honest[1],
            hidden=["margins", "support", "errors"],
            ranges=RANGES,
            search=honest,
            page="Tune",
            demo="press Test rows",
            notes="Ask for a guess before you press. If you now went back and chose other settings "
            "by the test score, those rows would be validation rows, and flatter in their turn.",
        ),
        step(
            "Which number to report",
            "The search is over, and the paper is due.",
            "",
            honest[1],
            hidden=["margins", "support", "errors"],
            ranges=RANGES,
            search=honest,
            page="Tune",
            exercise=choice(
                "Which is a fair estimate of this model's accuracy on new points?",
                "Its accuracy on the training rows",
                "The best cell's validation score",
                "Its accuracy on the test rows",
                answer=2,
                hint="Which rows had no say in the fit, nor in the choice of settings?",
                explanation="The training rows shaped the fit, and as folds they chose the "
                "settings. Only the test rows did neither.",
            ),
        ),
        step(
            "Learn nothing from the fold",
            r"Standardising turns a column's $x$ into $(x - \bar{x})/s$, by its mean and spread. "
            "Both are learnt from data, so each round learns them anew, without its ringed points. "
            "The same goes for filling gaps and coding categories. **What you score on must never "
            "shape the fit.**",
            "Drag a ringed point far away: neither the scaling nor the boundary moves. "
            "Now drag one without a ring.",
            with_model(fine[1], scale="standard", gamma=1.5),
            overlays=["folds"],
            ranges=RANGES,
            demo="drag (-3.196, 0.315) (0, 2.6) (4, 2.5)",
            notes="The worst case is choosing columns on all the rows and then cross-validating: "
            "among thousands of columns, pure noise can then score very well.",
        ),
    )
    return Lesson("Cross-validation and the grid", tuple(map(planned, steps)))
