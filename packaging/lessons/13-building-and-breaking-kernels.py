import math

from kit import Place, drawing, step, with_model

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.session.geometry.view import Layer
from svmstudio.session.project.snapshot import Lesson

RANGES = (-4.0, 4.0), (-2.2, 2.2)
PLAIN: tuple[Layer, ...] = ("support", "margins")


def moon(sign: int) -> list[Place]:
    polar = ((2 + 0.15 * math.sin(2.4 * i + sign), math.pi * i / 9) for i in range(10))
    return [
        (round(sign * (r * math.cos(angle) - 1), 2), round(sign * (r * math.sin(angle) - 0.5), 2))
        for r, angle in polar
    ]


def lesson() -> Lesson:
    rbf = drawing(moon(1), moon(-1), gamma=0.5, C=100.0)
    sigmoid = with_model(rbf, kernel="sigmoid", gamma=1.0, coef0=1.0)
    steps = (
        step(
            "What makes a kernel",
            "The kernel matrix holds K for every pair of points. A symmetric K is an inner "
            "product of features exactly when, for any points, this matrix has no negative "
            "eigenvalue: it reverses no direction. Such a kernel is positive semi-definite, or "
            "PSD, and makes the SVM's problem convex.",
            "Slide γ from end to end. The matrix changes, but no eigenvalue turns negative.",
            rbf,
            controls="gamma",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
        ),
        step(
            "Build kernels from kernels",
            "Sums and products of PSD kernels are PSD. So are their positive multiples, whole "
            "powers and exponentials. A sum has the features of both parts: rbf + linear "
            "adds local bumps to a straight trend.",
            "Press K², then Use. The boundary changes, and the kernel is still PSD.",
            with_model(rbf, kernel="rbf + linear"),
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(view="editor"),
        ),
        step(
            "Laplace has a sharp peak",
            "The Laplace kernel exp(−γr) uses the straight-line distance r, not its square. "
            "Its width is σ = 1/γ. It is PSD too, with a sharper peak and a longer tail than "
            "RBF. Beware: scikit-learn's laplacian_kernel measures r along the axes.",
            "Switch the kernel to RBF. The peak rounds off, and far points fade to 0 sooner.",
            with_model(rbf, kernel="laplace", gamma=1.0),
            controls="kernel",
            hidden=["support", "boundary"],
            ranges=RANGES,
            selection=[1],
            page="Kernel",
            kernel=KernelChoices(view="bump"),
        ),
        step(
            "The sigmoid is not PSD",
            "Not every formula is a kernel. The sigmoid, tanh(γ⟨x, z⟩ + c), has negative "
            "eigenvalues here. No features have it as their inner product, and nothing promises "
            "that the problem is convex.",
            "Switch the kernel to RBF. The negative eigenvalues vanish.",
            sigmoid,
            controls="kernel",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
        ),
        step(
            "Only a stationary point",
            "Without convexity the solver still stops, where no small step helps. That is a "
            "stationary point: nothing certifies it as the best, and it has no margin width. "
            "Even at a high cost C, this one gets many points wrong.",
            "Switch the kernel to RBF. The fit is optimal, with a margin width and no errors.",
            sigmoid,
            controls="kernel status misclassified margin_width",
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "The centred matrix decides",
            "The thin plate kernel, (γr)² log(γr), has a negative eigenvalue too. But the dual "
            "demands Σαy = 0, so only the centred matrix matters: K less its row and column "
            "means. With σ = 1/γ twice the data's diameter, that is PSD here: K is conditionally "
            "PSD.",
            "Tick Centre the matrix. The negative eigenvalue goes: the problem is convex.",
            with_model(rbf, kernel="thin_plate", gamma=0.08),
            controls="gamma",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
        ),
        step(
            "A small σ breaks thin plate",
            "At σ = 1 even the centred matrix has negative eigenvalues, and the fit is worse "
            "than guessing. So build kernels from PSD parts where you can. Otherwise, check "
            "the centred matrix before you trust the fit.",
            "Set γ to 0.08, so that σ is twice the diameter again. The fit recovers.",
            with_model(rbf, kernel="thin_plate", gamma=1.0),
            controls="gamma training_error",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(centred=True),
        ),
    )
    return Lesson("Building and breaking kernels", steps)
