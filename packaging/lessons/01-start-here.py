from dataclasses import replace

from kit import choice, drawing, sample, step, task

from svmstudio.data.samples.shapes import Sample
from svmstudio.session.document import Document
from svmstudio.session.project.snapshot import Lesson

RANGES = ((-4.0, 4.0), (-3.0, 3.0))
APPLES = [(-0.9, 1.1), (-1.3, -0.9), (-2.0, 0.3), (-2.1, 1.9), (-2.6, -1.5), (-3.0, 0.9)]
PEARS = [(1.0, -0.2), (1.9, 1.3), (1.7, -1.8), (2.4, -0.6), (2.9, 0.6), (3.0, -1.9)]
ODD_APPLE = (1.0, 0.8)
AXES = "shorter  ←  height  →  taller", "lighter  ←  weight  →  heavier"
MOONS = Sample("moons", 80, noise=0.4, seed=3)


def fruit(document: Document) -> Document:
    return replace(document, dataset=replace(document.dataset, classes=("Apples", "Pears")))


def lesson() -> Lesson:
    apart = fruit(drawing(APPLES, PEARS, kernel="linear", C=1000.0))
    odd = fruit(drawing([*APPLES, ODD_APPLE], PEARS, kernel="linear", C=1000.0))
    steps = (
        step(
            "Apples or pears?",
            "Each point is a fruit. The taller it is, the further right it lies, and the heavier, "
            "the higher up. The computer has drawn a line between the two kinds. Now it can guess "
            "what a new fruit is, from the side on which it lands.",
            "Drag the pear nearest to the line. The line follows.",
            apart,
            controls="everyday",
            hidden=["support", "margins"],
            ranges=RANGES,
            demo="drag (1.0, -0.2) (0.5, -0.1) (0.0, 0.0)",
            notes="Point at an empty spot, and ask the room which fruit would lie there.",
        ),
        step(
            "The widest gap",
            "Many lines would part these fruits. The computer picks the one with the most room on "
            "both sides, so that a slightly unusual fruit still lands on its own side. Only the "
            "three ringed fruits touch the gap, and they alone hold the line in place.",
            "Move a fruit without a ring a little: nothing happens. Then move a ringed one.",
            apart,
            controls="everyday",
            ranges=RANGES,
            demo="drag (-2.1, 1.9) (-2.6, 2.3); drag (-0.9, 1.1) (-0.2, 1.1)",
        ),
        step(
            "Which fruits matter?",
            "Three of these twelve fruits have a ring.",
            "",
            apart,
            controls="everyday",
            ranges=RANGES,
            exercise=choice(
                "If the nine fruits without a ring were taken away, what would the line do?",
                "Swing round",
                "Stay where it is",
                "Move towards the pears",
                answer=1,
                hint="Which fruits touch the gap?",
                explanation="The three ringed fruits are all that the computer has to remember.",
            ),
        ),
        step(
            "One odd apple",
            "One apple is as tall as a pear. To get it right, the line has swung round, "
            "and the gap has become thin. It is often wiser to let one odd fruit go.",
            "Slide towards **Forgiving**. The gap widens, and the odd apple is given up.",
            odd,
            controls="everyday C",
            hidden=["support"],
            ranges=RANGES,
        ),
        step(
            "The line can bend",
            "In this harvest no straight line will do. So the computer may bend its line. A cross "
            "marks each fruit that is still on the wrong side.",
            "Slide slowly towards **Wiggly**, until the last cross has gone.",
            fruit(sample(MOONS, C=10.0, gamma=0.01)),
            controls="everyday gamma",
            hidden=["support", "margins"],
        ),
        step(
            "Learning by heart",
            "This line gets every fruit in the picture right. But it has only learnt them by "
            "heart. What counts is how it does on new fruits, and the score below tells you that.",
            "Slide back towards **Smooth**. Crosses appear, and yet the score rises at first.",
            fruit(sample(MOONS, C=10.0, gamma=60.0)),
            controls="everyday gamma score",
            hidden=["support", "margins"],
        ),
        step(
            "Your turn",
            "That is the whole idea: a wide gap, a little forgiveness, and just enough bending. "
            "The method is called an SVM, and the next lessons show how it works.",
            "",
            fruit(sample(MOONS, C=0.05, gamma=0.02)),
            controls="everyday C gamma score",
            hidden=["support", "margins"],
            exercise=task(
                "Use both sliders to get more than 92% of new fruits right.",
                "unseen_score > 0.92",
                free="C gamma",
                hint="Neither end of a slider is best. Start near the middle of both.",
                explanation="The line now follows the shape of the two kinds, without chasing "
                "single fruits.",
            ),
        ),
    )
    return Lesson("Start here", tuple(replace(each, axis_names=AXES) for each in steps))
