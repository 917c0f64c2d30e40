"""SVM Studio: explore, tune and understand support vector machines."""

from typing import TYPE_CHECKING

from svmstudio.core.errors import SVMStudioError

if TYPE_CHECKING:
    from svmstudio.estimator.classifier import SVMClassifier
    from svmstudio.gui.shell.explore import explore
    from svmstudio.storage.model.loaded import load_model

__all__ = ["SVMClassifier", "SVMStudioError", "explore", "load_model"]


def __getattr__(name: str) -> object:
    # scikit-learn takes seconds to import, and the window must not wait for it.
    if name == "SVMClassifier":
        from svmstudio.estimator.classifier import SVMClassifier

        return SVMClassifier
    if name == "load_model":
        from svmstudio.storage.model.loaded import load_model

        return load_model
    if name == "explore":
        from svmstudio.gui.shell.explore import explore

        return explore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
