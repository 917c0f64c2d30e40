"""Which points decide the hard margin, and what one stray point does to it."""

from kit import step
from parted import RANGES, SUPPORT, A, B, parted

from svmstudio.aids.points.settings import PointsChoices
from svmstudio.session.project.snapshot import Lesson

OUTLIER = (2.6, 5.2)
COUNT = len(A) + len(B)


def lesson() -> Lesson:
    points = parted()
    steps = (
        step(
            "Three points hold the line",
            "Of these 16 points, only the 3 ringed ones touch the dashed edges of the margin. "
            "They are the support vectors: they hold the line in place, as props hold a wall.",
            "Drag a plain point, keeping it outside the margin: the line stays. Now drag a ringed "
            "one.",
            points,
            controls="support_vectors margin_width",
            hidden=["errors"],
            ranges=RANGES,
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
        ),
        step(
            "A support vector is missed",
            "Now just one support vector is selected. Without it the margin has room to grow, and "
            "the line moves to the dotted one. Other points take over as props.",
            "Press Delete. The line jumps to where the dotted one was, and the margin widens.",
            points,
            controls="support_vectors margin_width",
            overlays=["without"],
            selection=SUPPORT[-1:],
            hidden=["errors"],
            ranges=RANGES,
        ),
        step(
            "α says how hard each pushes",
            "Each point has a weight α (alpha), which is 0 unless it is a support vector. The "
            "classes push equally: the two α of A add up to B’s one. For a hard margin, their "
            "total Σα equals ‖w‖², so narrow margins take large α.",
            "Drag the largest point towards the line. Σα and ‖w‖² grow together.",
            points,
            overlays=["alpha"],
            hidden=["errors"],
            ranges=RANGES,
            page="Points",
            points=PointsChoices(),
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
