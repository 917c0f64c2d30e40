"""What an exercise can ask of the model's kernel."""

from svmstudio.aids.kernel.pair import Pair
from svmstudio.aids.kernel.settings import KernelChoices
from svmstudio.aids.kernel.similarity import KernelOnRows, kernel_matrix
from svmstudio.session.exercises.measure import Measure, Work


def _rows(work: Work) -> KernelOnRows:
    return KernelOnRows.unfitted(work.document.visible, work.task)


def _is_psd(work: Work) -> bool:
    return kernel_matrix(_rows(work), work.task).verdict in ("always", "here")


def _pair_fails(work: Work) -> bool:
    return Pair.of(_rows(work), work.aids[KernelChoices].pair, work.task).is_broken


MEASURES = {
    "kernel.psd": Measure("The kernel is PSD on these points", _is_psd, bool),
    "kernel.pair_fails": Measure("The pair x, z breaks Cauchy-Schwarz", _pair_fails, bool),
}
