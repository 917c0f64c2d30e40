"""SVM Studio: explore, tune and understand support vector machines."""

from typing import TYPE_CHECKING

from svmstudio.errors import SVMStudioError

if TYPE_CHECKING:
    from svmstudio.estimator import SVMClassifier

__all__ = ["SVMClassifier", "SVMStudioError"]


def __getattr__(name: str) -> object:
    # scikit-learn takes seconds to import, and the window must not wait for it.
    if name == "SVMClassifier":
        from svmstudio.estimator import SVMClassifier

        return SVMClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
