"""The hard margin: by hand, as a formula, between the hulls, and where there is none."""

import math

from kit import drawing, number, step, task
from parted import RANGES, A, B, parted

from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.aids.own_line.settings import OwnLine
from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

NARROW = (6.6, 0.7), (4.6, 5.3)
EXTRA = [len(A) + len(B)]


def lesson() -> Lesson:
    points = parted()
    steps = (
        step(
            "Many lines part the classes",
            "Every grey line gets all 16 points right, so counting errors cannot choose among "
            r"them. They differ in their distance $\margin$ to the nearest point. The chart has "
            r"the largest $\margin$ that each direction allows.",
            "Drag in the chart to turn the violet line. Its band is widest at the peak, and "
            "closes to either side.",
            points,
            hidden=("boundary", "support", "errors"),
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("lines", turn=-15.0),
            notes="Before you drag, ask which grey line the room would trust with a new point.",
            demo="drag (-15, 0.4) (0, 0.4) (20, 0.4) in Margin against turn",
        ),
        step(
            "Leave room on both sides",
            "Widen a line into a band, equally on both sides, until it touches a point. That "
            "empty band is the line’s **margin**. The wider it is, the further a point can stray "
            "before it lands on the wrong side.",
            "",
            points,
            own_line=OwnLine(NARROW),
            ranges=RANGES,
            exercise=task(
                "Drag the handles and the line until its margin is more than 1.4 wide.",
                "own_line.width > 1.4",
                hint="Lay the line parallel to the two A points that face class B, then shift it "
                "to the middle.",
                explanation="The next step shows the widest of all.",
            ),
        ),
        step(
            "One line has the most room",
            "The SVM chooses the line with the widest margin, here 1.6. Its dashed edges touch "
            "both classes, at three points. Any turn or shift would bring it closer to one of "
            "them.",
            "Lay your line on the best one. Your width comes close to 1.6, but never passes it.",
            points,
            own_line=OwnLine(NARROW, revealed=True),
            ranges=RANGES,
            demo="drag (6.6, 0.7) (6.975, 0.7); drag (4.6, 5.3) (3.525, 5.3)",
        ),
        step(
            "The arrow tells the width",
            "The SVM scales its score $f$ so that the dashed edges are $f = {-1}$ and $f = {+1}$. "
            r"Distance is $f/\|\w\|$, where $\|\w\|$ is the length of the arrow $\w$. So each "
            r"edge is $\margin = 1/\|\w\|$ from the line, and the width is $2/1.25 = 1.6$.",
            r"Drag the ringed B point towards the line. The margin narrows and $\w$ grows.",
            points,
            overlays=["normal"],
            hidden=["errors"],
            ranges=RANGES,
            demo="drag (5.5, 4) (5.1, 3.7)",
        ),
        step(
            "Two ways to ask for one line",
            r"On the left, a direction $\mathbf{u}$ of length 1 keeps every point at least "
            r"$\margin$ away, and $\margin$ is made as large as it can be. Divide by $\margin$ "
            r"and write $\w = \mathbf{u}/\margin$. That is the problem on the right: the largest "
            r"$\margin$ is the shortest $\w$. (The brackets $\langle \w, \mathbf{x} \rangle$ "
            r"mean $\coef_1 x_1 + \coef_2 x_2$.)",
            r"Drag the ringed B point. Both forms follow, and $\|\w\|$ stays $1/\margin$.",
            points,
            hidden=["errors"],
            ranges=RANGES,
            page="Derivation",
            derivation=DerivationChoices("forms"),
            notes="ISL states the left form, so its coefficients have length 1. Solvers take the "
            "right one, because it is convex, and fixing a length is not.",
            demo="drag (5.5, 4) (6, 4.4)",
        ),
        step(
            "Widest means shortest",
            r"So the SVM makes $\frac{1}{2}\|\w\|^2$ as small as it can. The condition "
            r"$y f \ge 1$ keeps every point on its own side and out of the band. This is the "
            r"**hard margin**.",
            "Drag the ringed B point away from the line. The margin widens and "
            r"$\frac{1}{2}\|\w\|^2$ falls.",
            points,
            controls="margin_width",
            hidden=["errors"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices("primal"),
            demo="drag (5.5, 4) (6, 4.4)",
        ),
        step(
            "From the formula to the width",
            r"These points have the hard margin $$f = 2 x_1 + 1.5 x_2 - 14$$",
            "",
            drawing(A, [(4.5, 4.0), *B[1:]], kernel="linear", C=math.inf),
            hidden=["errors"],
            ranges=RANGES,
            exercise=number(
                "How wide is the margin, from one dashed edge to the other?",
                0.8,
                0.01,
                hint=r"First find $\|\w\|$, by Pythagoras.",
                explanation=r"$\|\w\| = 2.5$, and the width is $2/2.5 = 0.8$.",
            ),
        ),
        step(
            "The margin spans the gap",
            "Stretch a rubber band round each class: that is its **convex hull**. The shortest "
            "link between the two hulls is 1.6 long, just the margin’s width. The best line cuts "
            "that link in half, at right angles.",
            "Drag the ringed B point about. The link and the margin width stay equal.",
            points,
            controls="margin_width",
            overlays=["hulls"],
            hidden=["shading", "errors"],
            ranges=RANGES,
            demo="drag (5.5, 4) (5.6, 2.8)",
        ),
        step(
            "Sometimes no line will do",
            "One new B point makes the hulls overlap. A line that parts the classes must part "
            "their hulls too, but the hatched places lie in both. So there is no hard margin, and "
            "no line is drawn.",
            "Drag the selected point to the right. The line returns as soon as the hulls part.",
            parted([(2.8, 2.1)]),
            controls="status",
            overlays=["hulls"],
            hidden=["shading"],
            selection=EXTRA,
            ranges=RANGES,
            demo="drag selected (6, 2.1)",
        ),
        step(
            "Twins cannot be parted",
            "Under the selected B lies an A with the very same measurements. No boundary of any "
            "shape can put one place on two sides. The hard margin is at the mercy of single "
            "points: the next lesson shows which ones.",
            "Press Delete to remove the selected twin. The margin of 1.6 is back.",
            parted([A[-1]]),
            controls="status margin_width notices",
            selection=EXTRA,
            ranges=RANGES,
            demo="press Delete",
        ),
    )
    return Lesson("The widest margin", steps)
