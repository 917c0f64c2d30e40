"""The Points page: each row's part in the solution, and the problem in formulas."""

from svmstudio.aids.points.settings import PointsChoices
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Points",
    place=1,
    tip="α, slack and the KKT case of each row, and the problem in formulas.",
    views={
        "rows": (
            "Rows",
            "α, y·f, slack and the KKT case of each training row.",
            "view.rows:RowsView",
        ),
        "primal": (
            "Primal",
            "The problem in the normal vector and the intercept, with the current numbers.",
            "view.formulas:primal",
        ),
        "dual": ("Dual", "The problem in α, with the current numbers.", "view.formulas:dual"),
        "function": ("Function", "The fitted f, written out.", "view.formulas:function"),
    },
    settings=PointsChoices,
    needs=SVM,
)
