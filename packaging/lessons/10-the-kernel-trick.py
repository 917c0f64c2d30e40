from kit import drawing, number, step, task, with_model

from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.lift.settings import LiftChoices
from svmstudio.session.project.snapshot import Lesson

# A is an island off the origin. The first point of each class has round coordinates.
A = [(1.0, 0.5), (0.3, -0.4), (0.2, 0.5), (1.1, -0.5), (1.7, 0.1)]
B = [(2.0, 1.5), (0.6, 1.7), (-0.8, 1.3), (-1.1, 0.3), (-1.1, -0.6), (-0.4, -1.5), (1.0, -1.7)]
B += [(2.4, -1.2), (3.0, 0.2), (-1.9, -0.1)]
RANGES = (-3.5, 4.5), (-2.2, 2.2)


def lesson() -> Lesson:
    square = drawing(A, B, kernel="poly", degree=2, coef0=1.0, C=10.0)
    rbf = with_model(square, kernel="rbf", gamma=0.3)
    few = drawing(
        [(-1.6, -0.9), (0.6, 1.1), (2.6, -0.9)], [(-1.6, 1.1), (0.6, -0.9)], gamma=2.0, C=10.0
    )
    features = LiftChoices(view="features")
    steps = (
        step(
            "A kernel skips the lift",
            r"$(\langle x, z \rangle + 1)^2$ is a **kernel**, $K$. It equals the inner product "
            r"of the six features $\Phi$ of two points $x$ and $z$, without working them out. "
            "The dual uses points only through inner products, so $K$ is all that the SVM "
            "needs. Margins and distances are now those among the features.",
            "Drag the point $x$ about. The two results change, and stay equal.",
            square,
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Feature space",
            lift=features,
            notes="Multiply the square out on the board: its six terms are the six features.",
            demo="drag (1, 0.5) (1.5, 0.8) (0.6, 0.1)",
        ),
        step(
            "Take the short cut",
            r"The kernel is still $(\langle x, z \rangle + 1)^2$.",
            "",
            square,
            hidden=["support", "margins"],
            ranges=RANGES,
            exercise=number(
                r"What is $\langle \Phi(x), \Phi(z) \rangle$ for $x = (1, 2)$ and $z = (2, 1)$?",
                25,
                hint=r"You need no features. Start from $\langle x, z \rangle$.",
                explanation=r"$\langle x, z \rangle = 4$, and $(4 + 1)^2 = 25$. The six features "
                "give $4 + 4 + 8 + 4 + 4 + 1$, which is the same.",
            ),
        ),
        step(
            "Two routes, one boundary",
            "The solid curve is fitted from values of $K$ alone. The dotted one is a linear SVM "
            r"on the features $\Phi$, written out. They coincide. At degree $d = 3$ there are "
            "10 features, yet $K$ is still one inner product and one power.",
            "Raise the degree to 5. There are 21 features, and the curves still agree.",
            with_model(square, degree=3),
            controls="degree",
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Feature space",
            lift=features,
        ),
        step(
            "c keeps the lower powers",
            r"In $(\gamma \langle x, z \rangle + c)^2$, $\gamma$ scales the inner product, and "
            "$c$ brings in the lower powers. With $c = 0$, scikit-learn's default, only "
            "$x_1^2$, $x_2^2$ and $x_1 x_2$ are left. The boundary must then be symmetric about "
            "the origin, and misses part of A's island.",
            "Set $c$ to 1, as textbooks do. The lower powers return and the errors go.",
            with_model(square, coef0=0.0),
            controls="coef0 misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
            page="Feature space",
            lift=features,
        ),
        step(
            "Enclose the island",
            "No straight line can enclose A, so at degree 1 the SVM calls every point B.",
            "",
            with_model(square, degree=1, coef0=0.0),
            controls="degree coef0 misclassified",
            hidden=["support", "margins"],
            ranges=RANGES,
            exercise=task(
                "Get every point right, with a degree of 2 at most.",
                "training_errors == 0",
                "model.degree <= 2",
                free="degree coef0",
                hint="The island is off the origin. Which setting brings in $x_1$ and $x_2$ "
                "themselves?",
                explanation="Degree 2 gives the squares that close the curve. A $c$ other than "
                "0 adds the linear terms that move it off the origin.",
            ),
        ),
        step(
            "RBF has endless features",
            r"The radial basis function (RBF) kernel is $\exp(-\gamma \|x - z\|^2)$, where "
            r"$\gamma$ sets its scale. In one dimension its features are $\exp(-\gamma x^2)$ "
            "times $1$, $x$, $x^2$ and so on for ever, each with a factor. Two terms make a "
            "rough copy.",
            "Raise $k$, the number of terms, to 10. The curves and the boundaries merge.",
            rbf,
            hidden=["support", "margins"],
            ranges=RANGES,
            selection=[len(A)],
            page="Feature space",
            lift=LiftChoices(view="series", series_terms=2),
        ),
        step(
            "A kernel is a similarity",
            "You need not picture those features. Hold one point still, and the RBF kernel is a "
            "bump around it: 1 at the point itself, fading towards 0 with distance. Near "
            "points are alike, and far ones are unrelated.",
            "Drag the selected point. Its bump goes with it and keeps its shape.",
            rbf,
            hidden=["support", "boundary"],
            ranges=RANGES,
            selection=[1],
            page="Kernel",
            kernel=KernelChoices(view="bump"),
        ),
        step(
            "One bump per support vector",
            r"The fitted $f$ is a constant $\b$ plus one bump for each support vector, scaled by "
            r"its multiplier $\alpha$. Bumps point up for B and down for A. Five support "
            "vectors make two hills and three hollows. This is the **representer theorem**.",
            "Click an empty spot at the top right. The new point gets a bump of its own.",
            few,
            controls="support_vectors",
            hidden=["margins"],
            ranges=RANGES,
            page="Feature space",
            lift=LiftChoices(view="surface", turn=15.0, tilt=15.0),
            notes="The lesson Kernels as inner products shows why the theorem holds.",
            demo="click (3, 1.3)",
        ),
        step(
            "To predict, add the bumps",
            r"At any place $x$, $$f(x) = \b + \sum_i \alpha_i y_i K(x_i, x)$$ where $y_i$ is −1 "
            "for A and +1 for B. The sum runs over the ringed support vectors $x_i$, and its "
            "sign is the class. The features are never computed: that is the kernel trick.",
            "Move the pointer from the island out to B. The terms shift, and $f$ changes sign.",
            with_model(rbf, gamma=0.5),
            overlays=["contributions"],
            hidden=["margins"],
            ranges=((-2.5, 3.5), (-2.2, 2.2)),
            selection=[0],
        ),
    )
    return Lesson("The kernel trick", steps)
