"""The Loss page: what each point pays, probabilities, and the path of the cost."""

from svmstudio.aids.loss.settings import LossChoices
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Loss",
    place=4,
    tip="What each point pays, probabilities, and the path of the cost.",
    views={
        "losses": ("Losses", "What each point pays, under four losses.", "view.losses:LossesView"),
        "terms": (
            "Trade-off",
            "The loss and the penalty, and how the cost trades them off.",
            "view.paths:TermsView",
        ),
        "platt": ("Platt", "The curve that turns f into a probability.", "view.losses:PlattView"),
        "path": (
            "Cost path",
            "Each point's α and the margin, at any cost.",
            "view.paths:PathView",
        ),
    },
    settings=LossChoices,
    measures="measures:MEASURES",
    needs=SVM,
)
