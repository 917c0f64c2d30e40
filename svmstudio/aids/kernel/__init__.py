"""The Kernel page: its matrix, one point's similarity, and the editor."""

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.learners.svm.learner import SVM
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Kernel",
    place=3,
    tip="The kernel matrix, one point's similarity, and kernels of your own.",
    views={
        "matrix": (
            "Matrix",
            "The kernel matrix, and whether it is PSD.",
            "view.similarity:MatrixView",
        ),
        "bump": (
            "Bump",
            "One point's similarity to every other place.",
            "view.similarity:BumpView",
        ),
        "editor": ("Editor", "Build a kernel of your own, or break one.", "view.editor:EditorView"),
    },
    settings=KernelChoices,
    measures="measures:MEASURES",
    needs=SVM,
)
