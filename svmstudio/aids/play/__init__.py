"""Animations: a sweep of a setting, and the steps of SMO."""

from svmstudio.aids.play.settings import Play
from svmstudio.learners.learner import Learner
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.aiding import Aiding
from svmstudio.session.aids.declaration import Command, StripAid


def _played(aids: Aiding) -> str | None:
    """The subject of the command that is on."""
    if (play := aids.chosen.get(Play)) is None:
        return None
    named = ("C", "gamma", "smo") if isinstance(aids.editor.recipe.learner, SVM) else ("smo",)
    return play.subject if play.subject in named else "setting"


def _command(subject: str, title: str, tip: str, needs: type = SVM) -> Command:
    def toggle(aids: Aiding) -> None:
        aids.switch(Play(subject), on=_played(aids) != subject)

    def is_on(aids: Aiding) -> bool:
        return _played(aids) == subject

    return Command(f"play_{subject}", title, tip, is_on, toggle, needs, exact=subject == "smo")


AID = StripAid(
    title="Play",
    place=3,
    view="view.strip:PlayStrip",
    settings=Play,
    commands=(
        _command("C", "Sweep the cost", "Animate the boundary as the cost grows."),
        _command("gamma", "Sweep γ", "Animate the boundary as γ grows."),
        _command("setting", "Sweep a setting", "Animate any of the model's sliders.", Learner),
        _command("smo", "Step through SMO", "Watch the solver change two α at a time."),
    ),
)
