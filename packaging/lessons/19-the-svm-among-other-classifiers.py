from kit import choice, sample, side_by_side, step, task, with_model

from svmstudio.aids.draw_again.settings import EACH_FIT, DrawAgain
from svmstudio.data.samples.real import REAL_SAMPLES
from svmstudio.data.samples.shapes import Sample
from svmstudio.learners.registry import LEARNERS
from svmstudio.session.document import from_table
from svmstudio.session.geometry.view import Layer
from svmstudio.session.project.snapshot import Lesson

WINES = "Italian wines"
OTHERS = {name: LEARNERS[name]() for name in ("logistic", "knn", "tree", "forest", "naive_bayes")}
PLAIN: list[Layer] = ["support", "margins", "errors"]


def lesson() -> Lesson:
    moons = sample(Sample("moons", 120, noise=0.3, seed=1))
    clouds = sample(Sample("overlapping", 40, noise=0.5, seed=1))
    wines = from_table(REAL_SAMPLES[WINES].table(), WINES).with_validation(folds=5)
    two_columns = with_model(wines, features=("alcohol", "flavanoids"))
    unscaled = with_model(two_columns, features=("flavanoids", "proline"), scale="none")
    steps = (
        step(
            "Six ways to draw a boundary",
            "Six classifiers learn from the same points. Logistic regression is straight, and "
            "naive Bayes nearly so. Trees cut along the axes. The SVM and the nearest neighbours "
            "go by distance, and suit these moons best. Each title has the score on fresh points.",
            "Drag a point far into the other class. The tree builds a box for it; the SVM does "
            "not.",
            side_by_side(moons, {}, *OTHERS.values()),
            controls="score",
            hidden=PLAIN,
            notes="Let the room guess each classifier from the shape of its boundary.",
            demo="drag (-0.85, 1.65) (0, 0) (1.0, -1.5)",
        ),
        step(
            "What each one keeps",
            "To predict, the SVM keeps its ringed support vectors. Nearest neighbours keep every "
            "point, and ask the closest five. A tree keeps only its cuts, and logistic regression "
            "only three numbers.",
            "Point at the neighbours' picture to see which five points vote.",
            side_by_side(moons, {}, OTHERS["knn"], OTHERS["tree"], OTHERS["logistic"]),
            hidden=["margins", "errors"],
            demo="click (0.3, 0.5) in 5 nearest; point (-2, 1) (0, 0) (2.5, 0)",
        ),
        step(
            "No classifier always wins",
            "Two round clouds, and few points. Here the best boundary is straight, so bending "
            "only adds variance. Over 25 samples, plain logistic regression beats both the SVM "
            "and the tree.",
            r"Lower the SVM's $\gamma$ to 0.05. As it straightens, it catches up.",
            side_by_side(clouds, {}, OTHERS["logistic"], OTHERS["tree"]),
            controls="gamma",
            hidden=[*PLAIN, "shading", "boundary"],
            draw_again=DrawAgain(boundaries=True, chart=EACH_FIT),
            notes="A model wins where its assumptions are true. This is the moons' result "
            "turned round.",
        ),
        step(
            "Real wines",
            "These are 178 Italian wines from three kinds of grape, placed by two results of a "
            "chemical analysis (M. Forina and others; UCI repository, CC BY 4.0). There are no "
            "fresh points now, so the scores come from cross-validation. Very different "
            "boundaries can score much alike.",
            "Press **≠** in a title. The SVM and that model differ mostly where there are few "
            "wines.",
            side_by_side(two_columns, {}, OTHERS["logistic"], OTHERS["knn"], OTHERS["forest"]),
            controls="score",
            hidden=PLAIN,
            demo="press Disagreement",
        ),
        step(
            "Mind the units",
            "Proline runs past 1,600, and flavanoids only to 5. The tree does not care. "
            "But the SVM goes by distance, so it sees nothing but proline.",
            "",
            side_by_side(unscaled, {}, OTHERS["tree"]),
            controls="scale score",
            hidden=PLAIN,
            exercise=task(
                "Get the SVM above 85% on wines that it has not seen.",
                "unseen_score > 0.85",
                "model.learner == svm",
                free="scale",
                hint="Put both columns on one scale.",
                explanation="Once scaled, both columns count in a distance. Always scale a table "
                "for an SVM or for nearest neighbours.",
            ),
        ),
        step(
            "Is the winner really better?",
            "With all 13 columns, several classifiers get nearly every wine right. On so few "
            "rows, a lead of a point or two can be luck. The leaderboard tries them all on the "
            "same folds, and says which are *clearly* worse.",
            "Press **Compare**. Another classifier leads, but the SVM is not clearly worse.",
            wines,
            hidden=PLAIN,
            page="Compare",
            notes="Among models that are not clearly worse, choose by what else matters: speed, "
            "probabilities, or being able to explain it.",
            demo="press Compare",
        ),
        step(
            "Reading a near tie",
            "All 13 columns, and two models. Click each title to see its score, with its standard "
            "error after the ±.",
            "",
            side_by_side(wines, {}, OTHERS["logistic"]),
            demo="click (0.3, 0.5) in Logistic",
            controls="score",
            hidden=PLAIN,
            exercise=choice(
                "What do these two scores show?",
                "The SVM is better",
                "Logistic regression is better",
                "These wines cannot tell them apart",
                answer=2,
                hint="Set the difference against the number after the ±.",
                explanation="The difference is far smaller than the standard error. The simpler "
                "model will do here.",
            ),
        ),
    )
    return Lesson("The SVM among other classifiers", steps)
