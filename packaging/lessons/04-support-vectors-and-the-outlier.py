"""Which points decide the hard margin, and what one stray point does to it."""

import math

from kit import drawing, number, step, task
from parted import RANGES, SUPPORT, A, B, parted

from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

OUTLIER = (2.6, 5.2)
CLOSER = (5.02, 3.64)
COUNT = len(A) + len(B)


def lesson() -> Lesson:
    points = parted()
    steps = (
        step(
            "Three points hold the line",
            "Of these 16 points, only the 3 ringed ones touch the dashed edges of the margin. "
            "They are the **support vectors**: they hold the line in place, as props hold a wall.",
            "Drag a plain point, keeping it outside the margin: the line stays. Now drag a ringed "
            "one.",
            points,
            controls="support_vectors margin_width",
            hidden=["errors"],
            ranges=RANGES,
            notes="Before you drag, ask the room which points could move without moving the line.",
            demo="drag (2.3, 2.9) (3.2, 3.2); drag (3.5, 4) (3.9, 4.6)",
        ),
        step(
            "The others can go",
            "The other 13 points are selected. The dotted line is a new fit without them, and it "
            "lies exactly on the old one. An SVM needs to remember only its support vectors.",
            "Press Delete. Three points are left, with the same line and the same margin.",
            points,
            controls="support_vectors margin_width",
            overlays=["without"],
            selection=set(range(COUNT)) - set(SUPPORT),
            hidden=["errors"],
            ranges=RANGES,
            notes="Contrast this with a class mean, which every point pulls on. We learn which "
            "points can go only by fitting on all of them.",
            demo="press Delete",
        ),
        step(
            "A support vector is missed",
            "Now just one support vector is selected. Without it the margin has room to grow, and "
            "the line moves to the dotted one. Other points take over as props.",
            "Press Delete. The line jumps to where the dotted one was, and the margin widens.",
            points,
            controls="support_vectors margin_width",
            overlays=["without"],
            selection=SUPPORT[:1],
            hidden=["errors"],
            ranges=RANGES,
            demo="press Delete",
        ),
        step(
            "Which point costs the most?",
            "The rings are hidden, but the dashed edges still show which points hold the line.",
            "",
            points,
            controls="margin_width tools",
            hidden=["errors", "support"],
            ranges=RANGES,
            exercise=task(
                "Erase **one** point so that the margin is wider than 2.2.",
                f"points == {COUNT - 1}",
                "margin_width > 2.2",
                free="delete",
                hint="Only a point on a dashed edge can matter. Which of them has no partner on "
                "its side? Undo brings a point back.",
                explanation="Class B’s only support vector held its whole edge. Without it the "
                "width is 2.36, while erasing either of A’s leaves it below 2.",
            ),
        ),
        step(
            "Two can be enough",
            "In a plane, a hard margin usually rests on two or three points. Here it rests on "
            "three.",
            "",
            points,
            controls="support_vectors margin_width",
            hidden=["errors"],
            ranges=RANGES,
            exercise=task(
                "Move points until there are exactly **two** support vectors.",
                "support_vectors == 2",
                free="move",
                hint="Bring one point of A much closer to a point of B than any other pair is.",
                explanation="Each class needs one. With just two, the line cuts the segment "
                "between them in half at a right angle, and the margin is as wide as that segment "
                "is long.",
            ),
        ),
        step(
            "α says how hard each pushes",
            r"Each point has a multiplier $\alpha$ (alpha), which is 0 unless it is a support "
            r"vector. The classes push equally: the two $\alpha$ of A add up to B’s one. For a "
            r"hard margin $\sum \alpha = \|\w\|^2$, so narrow margins take large $\alpha$.",
            r"Drag the largest point towards the line. $\sum \alpha$ and $\|\w\|^2$ grow "
            "together.",
            points,
            overlays=["alpha"],
            hidden=["errors"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
            notes="Picture a stiff sheet along the line, and each support vector pushing on it. "
            "It is at rest, so the forces balance.",
            demo="drag (5.5, 4) (5.1, 3.7)",
        ),
        step(
            "From the width to α",
            r"Class B’s only support vector has moved closer, and the margin is now $2/\|\w\| = 1$ "
            "wide.",
            "",
            drawing(A, [CLOSER, *B[1:]], kernel="linear", C=math.inf),
            controls="margin_width",
            hidden=["errors"],
            selection=SUPPORT[-1:],
            ranges=RANGES,
            exercise=number(
                r"What is the selected point’s $\alpha$?",
                2,
                0.01,
                hint=r"Find $\|\w\|^2$, which equals $\sum \alpha$. Each class carries half of "
                "that.",
                explanation=r"$\|\w\| = 2$, so $\sum \alpha = 4$. Class B’s half of that falls on "
                "its only support vector.",
            ),
        ),
        step(
            "One outlier swings the line",
            "A single new B point, the selected one, lies close to class A. The hard margin must "
            "obey it: the width falls from 1.6 to about 0.5, and the line leaves its old place, "
            "which is pinned in grey.",
            "Drag the outlier about, and the line follows. Take it back among the B points, and "
            "the old line returns.",
            parted([OUTLIER]),
            controls="margin_width",
            pinned=points,
            selection=[COUNT],
            hidden=["errors"],
            ranges=RANGES,
            notes="Ask which line they would trust for a new point. One row in 17 has decided it.",
            demo="drag selected (3.4, 5.4) (6.3, 4.6)",
        ),
        step(
            "Let the outlier go",
            "A soft margin may give up on a point, at a price. This one gets the outlier wrong, "
            "and in return stays wide, and turns much less. The next lesson sets that price.",
            "Set Margin to Hard. The mistake is gone, and so is most of the margin.",
            parted([OUTLIER], cost=1.0),
            controls="margin margin_width misclassified",
            pinned=points,
            hidden=["support"],
            ranges=RANGES,
        ),
    )
    return Lesson("Support vectors and the outlier", steps)
