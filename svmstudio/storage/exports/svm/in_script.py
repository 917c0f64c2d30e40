"""An SVM in the scikit-learn script."""

from svmstudio.learners.svm.learner import svm_of
from svmstudio.storage.exports.svm.expansion import SVC_NAMES, svm_model, why_not_svc
from svmstudio.storage.model.saved import SavedModel


def why_not(saved: SavedModel) -> str | None:
    svm, weights = svm_of(saved.recipe), saved.recipe.class_weight
    obstacles = (
        (svm.loss != "hinge", f"SVC has only the hinge loss, not {svm.loss}."),
        (svm.budget is not None, "SVC has no slack budget."),
        (svm.margin == "hard", "SVC has no hard margin."),
        (svm.nu is not None and weights is not None, "NuSVC passes over class weights."),
        (
            saved.is_one_vs_all and weights is not None,
            "scikit-learn's one-vs-all weights classes differently.",
        ),
    )
    return why_not_svc(saved.model) or next((reason for holds, reason in obstacles if holds), None)


def estimator(saved: SavedModel) -> object:
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import SVC, NuSVC

    svm, kernel = svm_of(saved.recipe), svm_model(saved.model).kernel
    svc = SVC(C=float(svm.C)) if svm.nu is None else NuSVC(nu=svm.nu)
    svc.set_params(kernel=SVC_NAMES[type(kernel)], tol=svm.tol, **vars(kernel))
    if saved.is_one_vs_all:
        return OneVsRestClassifier(svc)
    return svc.set_params(break_ties=len(saved.model.classes) > 2)
