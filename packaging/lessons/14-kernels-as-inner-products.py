from kit import choice, drawing, number, step, task, with_model

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.session.geometry.view import Layer
from svmstudio.session.project.snapshot import Lesson

A = [(-1.0, 0.5), (-1.7, -0.5), (-2.3, 0.6), (-0.4, -0.9), (-1.5, 0.0), (-0.9, -0.3)]
B = [(1.5, 1.0), (0.6, 0.4), (1.3, -0.8), (2.4, 0.1), (0.1, 1.3), (1.4, 0.2)]
RANGES = (-4.0, 4.0), (-1.7, 1.7)
PLAIN: tuple[Layer, ...] = ("support", "margins")
POINTS_ONLY: tuple[Layer, ...] = (*PLAIN, "boundary", "shading", "errors")


def lesson() -> Lesson:
    rbf = drawing(A, B, gamma=0.5, C=10.0)
    two = drawing([(-2.0, 1.2)], [(1.2, 1.3)], kernel="(<x,z> - 1)^2")
    reproduce, pair = KernelChoices(view="reproduce"), KernelChoices(view="pair")
    steps = (
        step(
            "Every bump is an arrow",
            r"Functions add and stretch as arrows do. Take the bump $K(x,{\cdot})$ as the feature "
            r"vector $\Phi(x)$, and let the inner product of two bumps be $K(x, z)$. Under RBF, "
            "$K(x, x) = 1$: every bump has length 1, so the tips lie on a half circle.",
            "Click a point of B. Its arrow swings over to the other side of $f = 0$.",
            rbf,
            hidden=PLAIN,
            selection=[0],
            ranges=RANGES,
            page="Kernel",
            kernel=reproduce,
            notes="The space has endless dimensions. Each arrow is turned into the page about "
            "the normal vector, which keeps its length and its angle.",
            demo="click (1.5, 1)",
        ),
        step(
            "The reproducing property",
            r"The normal vector is a sum of bumps, $\w = \sum \alpha_i y_i K(x_i,{\cdot})$. So "
            r"its inner product with one more bump gives back its value there: $$\langle \w, "
            r"K(x,{\cdot}) \rangle = f(x) - \b$$ That is the arrow's shadow on $\w$, times "
            r"$\|\w\|$.",
            "Drag $x$ to the left. The shadow changes, and the two results stay equal.",
            rbf,
            hidden=PLAIN,
            selection=[4],
            ranges=RANGES,
            page="Kernel",
            kernel=reproduce,
            notes="This property names the space: a reproducing kernel Hilbert space.",
            demo="drag selected (-2.2, -0.2) (-3, -0.5)",
        ),
        step(
            "Cauchy-Schwarz",
            "An inner product is never larger than the product of the two lengths. So every "
            r"kernel obeys $$K(x, z)^2 \leq K(x, x) \, K(z, z)$$ In the chart, the curve stays "
            r"within the band. This kernel is $(1 + \langle x, z \rangle)^2$.",
            "Drag $z$ close to $x$. The two sides draw level, but the left never wins.",
            with_model(rbf, kernel="(1 + <x,z>)^2"),
            hidden=POINTS_ONLY,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(view="pair", pair=(0, 10)),
            demo="drag (0.1, 1.3) (-0.4, 0.9) (-0.9, 0.6)",
        ),
        step(
            "How alike can they be?",
            "Here $K(x, x) = 4$ and $K(z, z) = 9$.",
            "",
            drawing([(-1.6, 1.2)], [(3.0, 0.0)], kernel="linear"),
            hidden=POINTS_ONLY,
            page="Kernel",
            kernel=pair,
            ranges=RANGES,
            exercise=number(
                "What is the largest $K(x, z)$ that these allow?",
                6,
                hint=r"$K(x, x)$ is the *squared* length of $\Phi(x)$.",
                explanation="The lengths are 2 and 3, so the inner product is at most 6. It is "
                "6 when the two arrows point the same way.",
            ),
        ),
        step(
            "One pair exposes a false kernel",
            r"Is $\tanh \langle x, z \rangle$ a kernel? This pair passes the test. But a single "
            "pair that fails would prove that no features have it as their inner product.",
            "Press **Show the worst pair**. The curve leaves the band at $z$.",
            with_model(rbf, kernel="tanh(<x,z>)"),
            hidden=POINTS_ONLY,
            ranges=RANGES,
            page="Kernel",
            kernel=pair,
            notes="A point near the origin has a short arrow, yet tanh calls it very like a far "
            "point.",
            demo="press Show the worst pair",
        ),
        step(
            "Expose it yourself",
            r"Here $K = (\langle x, z \rangle - 1)^2$.",
            "",
            two,
            hidden=POINTS_ONLY,
            ranges=RANGES,
            page="Kernel",
            kernel=pair,
            exercise=task(
                "Drag $x$ or $z$ until the pair proves that this is no kernel.",
                "kernel.pair_fails == true",
                free="move",
                hint="Where is $K(x, x) = 0$?",
                explanation="At distance 1 from the origin $K(x, x) = 0$. An arrow of length 0 "
                "has the inner product 0 with everything, but $K(x, z)$ is not 0.",
            ),
            demo="drag (-2, 1.2) (-1, 0)",
        ),
        step(
            "Passing is no proof",
            r"$\exp(-\|x - z\|^4)$ is never above 1, and $K(x, x) = 1$, so every pair passes. "
            "Yet its matrix on these points has a negative eigenvalue. Two points can expose a "
            "false kernel, but never clear one.",
            "Press **Show the worst pair**. Even that passes.",
            with_model(rbf, kernel="exp(-|x-z|^4)"),
            hidden=POINTS_ONLY,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(view="pair", pair=(0, 5)),
            demo="press Show the worst pair",
        ),
        step(
            "Why the representer theorem holds",
            r"Could a better $\w$ lie outside the span of the points' bumps? Add a part $v$ "
            "perpendicular to them all. By the reproducing property it changes $f(x_i)$ by "
            r"$\langle v, K(x_i,{\cdot}) \rangle = 0$. So the loss stays, while $\|\w\|^2$ grows "
            r"by $\|v\|^2$.",
            "Drag the violet dot sideways. The boundary bends, but the margins still run "
            "through the same points.",
            rbf,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(view="span", perpendicular=0.5),
            notes="Nothing here used the hinge. The argument holds for any loss that sees f "
            "only at the training points.",
            demo="drag (0.5, 1) (1.4, 1) (-1.2, 1) in The span",
        ),
        step(
            "What does v cost?",
            r"Here $v$ is as long as $\w$.",
            "",
            rbf,
            ranges=RANGES,
            page="Kernel",
            kernel=KernelChoices(view="span", perpendicular=-1.0),
            exercise=choice(
                "What has $v$ done to the SVM's objective?",
                "The loss and the penalty both doubled",
                "The loss is the same, and the penalty doubled",
                "The loss is the same, and the penalty is four times as large",
                "The loss fell, and the penalty rose",
                answer=1,
                hint=r"The penalty is $\frac{1}{2}\|\w + v\|^2$, and the angle is a right angle.",
                explanation="By Pythagoras the squared length doubles, and no $f(x_i)$ changes. "
                "So the optimum has $v = 0$: it is a sum of the points' own bumps.",
            ),
        ),
    )
    return Lesson("Kernels as inner products", steps)
