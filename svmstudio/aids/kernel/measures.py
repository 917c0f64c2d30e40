"""What an exercise can ask of the model's kernel."""

from svmstudio.aids.kernel.similarity import KernelRows, kernel_matrix
from svmstudio.session.exercises.measure import Measure, Work


def _is_psd(work: Work) -> bool:
    document = work.document.visible
    rows = KernelRows.of(document.training, document.recipe, None, work.task)
    return kernel_matrix(rows, work.task).verdict in ("always", "here")


MEASURES = {"kernel.psd": Measure("The kernel is PSD on these points", _is_psd, bool)}
