"""The notation that was chosen last, kept between runs."""

from svmstudio.core.notation import Notation
from svmstudio.session.files.state_folder import recall, remember

_FILE = "notation.json"


def remembered_notation() -> Notation:
    return "isl" if recall(_FILE) == "isl" else "libsvm"


def remember_notation(notation: Notation) -> None:
    remember(_FILE, notation)
