"""What an exercise can ask of the problem with one constraint."""

from svmstudio.aids.derivation.constraint import Constraint
from svmstudio.aids.derivation.settings import DerivationChoices
from svmstudio.session.exercises.measure import Measure

MEASURES = {
    "constraint.gap": Measure(
        "The gap that is left", lambda work: Constraint.of(work.aids[DerivationChoices]).gap
    )
}
