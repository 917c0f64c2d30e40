"""The Kernel page: its matrix, one point's similarity, the editor, and K as an inner product."""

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
        "reproduce": (
            "Reproduce",
            "The value of f at a point is an inner product with that point's bump.",
            "view.inner_products:ReproducingView",
        ),
        "pair": (
            "Pair test",
            "Cauchy-Schwarz: two points that break it expose a false kernel.",
            "view.inner_products:PairView",
        ),
        "span": (
            "Span",
            "Why f is a sum of the points' own bumps: the representer theorem.",
            "view.inner_products:SpanView",
        ),
    },
    settings=KernelChoices,
    measures="measures:MEASURES",
    needs=SVM,
)
