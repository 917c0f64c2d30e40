"""What can be laid over the canvas: slack, hulls, the Bayes boundary and more."""

from svmstudio.aids.overlays.settings import Overlay, Overlays
from svmstudio.learners.learner import Learner
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import Command, StripAid

_OF_THE_SVM = {"slack", "normal", "alpha", "machines", "contributions"}
_WORDS: dict[Overlay, tuple[str, str]] = {
    "slack": ("Slack", "Join each point that breaks the margin to where it should be."),
    "normal": ("Normal vector and margin width", "Draw them for a linear fit."),
    "alpha": ("Size by α", "Draw each support vector as large as its multiplier α."),
    "hulls": ("Convex hulls", "Draw each class's hull. The hard margin halves their gap."),
    "probability": ("Probability shading", "Shade by the probability of each class, not by f."),
    "bayes": ("Bayes boundary", "The best boundary there can be, for generated points."),
    "machines": ("Single machines and ties", "With many classes, each two-class boundary."),
    "without": ("Boundary without the selection", "Fit again without the selected points."),
    "folds": ("One fold held back", "Ring one fold's points, and fit on the other folds."),
    "contributions": (
        "Contributions at the cursor",
        "Show f, the signed distance, and the support vectors that add most to f there.",
    ),
}


def _command(name: Overlay) -> Command:
    return Command(
        name,
        *_WORDS[name],
        is_on=lambda aids: name in aids.chosen[Overlays].shown,
        toggle=lambda aids: aids.adjust(Overlays, shown=aids.chosen[Overlays].shown ^ {name}),
        needs=SVM if name in _OF_THE_SVM else Learner,
    )


_PIN = Command(
    "pin",
    "Pin this boundary",
    "Keep this boundary on the canvas, to compare it with later ones.",
    is_on=lambda aids: aids.pinned,
    toggle=lambda aids: aids.pin(None if aids.pinned else aids.editor.document),
    keys="P",
)
AID = StripAid(
    title="Overlays",
    place=1,
    view="view.strip:OverlaysStrip",
    drawing="overlaying:draw_in_figure",
    settings=Overlays,
    commands=(*map(_command, _WORDS), _PIN),
)
