import math

from kit import Place, choice, drawing, step, task, with_model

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
    false = with_model(rbf, kernel="exp(-|x-z|^4)")
    editor = KernelChoices(view="editor")
    steps = (
        step(
            "What makes a kernel",
            "The kernel matrix holds $K$ for every pair of points. A symmetric $K$ is an inner "
            "product of features exactly when, for any points, this matrix has no negative "
            "eigenvalue: it reverses no direction. Such a kernel is **positive semi-definite**, "
            "or PSD, and makes the SVM's problem convex.",
            r"Slide $\gamma$ from end to end. The matrix changes, but no eigenvalue turns "
            "negative.",
            rbf,
            controls="gamma",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
        ),
        step(
            "Build kernels from kernels",
            "Sums and products of PSD kernels are PSD. So are their positive multiples, whole "
            "powers and exponentials. A sum has the features of both parts: `rbf + linear` adds "
            "local bumps to a straight trend.",
            "Press K², then Use. The boundary changes, and the kernel is still PSD.",
            with_model(rbf, kernel="rbf + linear"),
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=editor,
            demo="press K²; press Use",
        ),
        step(
            "Write it as the book does",
            r"Type `<x,z>` for $\langle x, z \rangle$, and `|x-z|` for $\|x - z\|$. This is the "
            "polynomial kernel of degree 2. Its six features give six positive eigenvalues, and "
            "the rest are 0.",
            r"Type `exp(-|x-z|^2)` and press Enter. That is RBF with $\gamma = 1$: all 20 are "
            "positive.",
            with_model(rbf, kernel="(1 + <x,z>)^2"),
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=editor,
            notes="A formula can be pasted from a slide or a PDF, with its Greek letters and "
            "raised powers.",
            demo="type exp(-|x-z|^2) into Kernel expression",
        ),
        step(
            "Laplace has a sharp peak",
            r"The Laplace kernel $\exp(-\gamma r)$ uses the straight-line distance $r$, not its "
            r"square. Its width is $\sigma = 1/\gamma$. It is PSD too, with a sharper peak and a "
            "longer tail than RBF. Beware: scikit-learn's `laplacian_kernel` measures $r$ "
            "along the axes.",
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
            "A false kernel",
            r"$\exp(-\|x - z\|^4)$ looks as good a bump as RBF, but it has negative eigenvalues. "
            "Any formula can be typed, and each is judged. Differences and roots of kernels "
            "have no guarantee either.",
            "Type `rbf - linear`, which fails. Then `sqrt(rbf)`, which happens to be RBF at "
            r"half the $\gamma$.",
            false,
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=editor,
            notes="Take a vote first. The power of the distance may be anything above 0 and up "
            "to 2.",
            demo="type rbf - linear into Kernel expression",
        ),
        step(
            "Mend the false kernel",
            "Change the formula, and press Enter.",
            "",
            false,
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=editor,
            exercise=task(
                "Make the kernel PSD, with no training errors.",
                "kernel.psd == true",
                "training_errors == 0",
                free="kernel gamma",
                hint="Try a lower power of the distance.",
                explanation=r"$\exp(-\|x - z\|^p)$ is PSD on any points for $0 < p \leq 2$. "
                "Laplace has $p = 1$, and RBF $p = 2$.",
            ),
        ),
        step(
            "Which is sure to be a kernel?",
            "Use the rules for building kernels. The editor can check your answer.",
            "",
            rbf,
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=editor,
            exercise=choice(
                "Which of these is PSD on any points?",
                "`rbf - linear`",
                "`|x-z|^2`",
                "`exp(<x,z>) * rbf`",
                "`(<x,z> - 1)^2`",
                answer=2,
                hint="Look for one that is made only by sums, products and exp of kernels.",
                explanation="The exponential of a kernel is a kernel, and so is a product of "
                "two. Each of the others subtracts a kernel somewhere.",
            ),
        ),
        step(
            "The sigmoid is not PSD",
            r"Even a kernel with a name can be false. The sigmoid, $\tanh(\gamma \langle x, z "
            r"\rangle + c)$, has negative eigenvalues here. No features have it as their inner "
            "product, and nothing promises that the problem is convex.",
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
            "**stationary point**: nothing certifies it as the best, and it has no margin "
            "width. Even at a high cost, this one gets many points wrong.",
            "Switch the kernel to RBF. The fit is optimal, with a margin width and no errors.",
            sigmoid,
            controls="kernel status misclassified margin_width",
            hidden=PLAIN,
            ranges=RANGES,
        ),
        step(
            "The centred matrix decides",
            r"The thin plate kernel, $(\gamma r)^2 \log(\gamma r)$, has a negative eigenvalue "
            r"too. But the dual demands $\sum \alpha_i y_i = 0$, so only the centred matrix "
            r"matters: $K$ less its row and column means. With $\sigma = 1/\gamma$ twice the "
            "data's diameter, that is PSD here: $K$ is **conditionally PSD**.",
            "Tick Centre the matrix. The negative eigenvalue goes: the problem is convex.",
            with_model(rbf, kernel="thin_plate", gamma=0.08),
            controls="gamma",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
        ),
        step(
            "A small σ breaks thin plate",
            r"At $\sigma = 1$ even the centred matrix has negative eigenvalues, and the fit is "
            "worse than guessing. So build kernels from PSD parts where you can. Otherwise, "
            "check the centred matrix before you trust the fit.",
            r"Set $\gamma$ to 0.08, so that $\sigma$ is twice the diameter again. The fit "
            "recovers.",
            with_model(rbf, kernel="thin_plate", gamma=1.0),
            controls="gamma training_error",
            hidden=PLAIN,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(centred=True),
        ),
    )
    return Lesson("Building and breaking kernels", steps)
