"""An SVM in the scikit-learn script."""

from svmstudio.learners.svm.learner import svm_of
from svmstudio.storage.exports.svm.expansion import SVC_NAMES, svm_model, why_not_svc
from svmstudio.storage.model.saved import SavedModel

_PLATT = '''rows = model[:-1].transform(X)


def chance_of(name, used=slice(None)):
    """Platt's sigmoid on cross-validated decision values, for one class among the used rows."""
    sides = y.iloc[used] == name
    folds = StratifiedKFold(min(5, *sides.value_counts()), shuffle=True, random_state=0)
    svc = {svc}
    calibrated = CalibratedClassifierCV(svc, cv=folds, ensemble=False).fit(rows[used], sides)
    return calibrated.predict_proba(rows)[:, 1]

'''
_OF_TWO = """second = chance_of(classes[1])
chances = np.column_stack([1 - second, second])"""
_ONE_VS_ALL = """chances = np.column_stack([chance_of(name) for name in classes])
chances /= chances.sum(axis=1, keepdims=True)"""
_ONE_VS_ONE = """# The pairs' chances are coupled as by Wu, Lin and Weng (2004).
beats = np.zeros((len(X), len(classes), len(classes)))
for i, j in zip(*np.triu_indices(len(classes), 1)):
    pair = np.concatenate([np.flatnonzero(y == classes[k]) for k in (i, j)])
    beats[:, j, i] = chance_of(classes[j], pair)
    beats[:, i, j] = 1 - beats[:, j, i]
squares = np.square(beats).sum(axis=1, keepdims=True) * np.eye(len(classes))
chances = np.linalg.inv(1 + squares - beats * beats.transpose(0, 2, 1)).sum(axis=2)
chances /= chances.sum(axis=1, keepdims=True)"""


def why_not(saved: SavedModel) -> str | None:
    svm, weights = svm_of(saved.recipe), saved.recipe.class_weight
    obstacles = (
        (svm.landmarks is not None, "scikit-learn's Nystroem would choose other landmarks."),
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


def calibration(saved: SavedModel) -> list[str]:
    """Lines that make `chances` of the fitted `model`, `X`, `y` and `classes`."""
    weights, lines = saved.recipe.class_weight, []
    svc = "model[-1].estimator" if saved.is_one_vs_all else "model[-1]"
    if weights is not None:  # They weigh the SVM's rows, but not the sigmoid's.
        by_class = "pd.Series(weights).groupby(y).first()"
        if weights == "balanced":
            by_class = "len(y) / (len(classes) * y.value_counts())"
        lines.append(f"weight = {by_class}")
        sides = "dict(zip(sides, y.iloc[used].map(weight)))"
        svc = f"clone({svc}).set_params(class_weight={sides})"
    many = _ONE_VS_ALL if saved.is_one_vs_all else _ONE_VS_ONE
    rule = _OF_TWO if len(saved.model.classes) == 2 else many
    return [*lines, _PLATT.format(svc=svc), rule]
