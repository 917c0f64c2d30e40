import pytest

from svmstudio.aids.shared.kernel_tex import term_tex
from svmstudio.learners.svm.kernels.expression import parse_kernel


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("x1/x2*x3", r"(x_{1} / x_{2}) \, x_{3}"),
        ("x1*x2/x3", r"x_{1} \, x_{2} / x_{3}"),
        ("x1/(x2*x3)", r"x_{1} / (x_{2} \, x_{3})"),
        ("x1 - x2/x3", "x_{1} - x_{2} / x_{3}"),
    ],
)
def test_a_term_reads_as_it_is_computed(typed, written):
    ((_, term),) = parse_kernel(f"features({typed})").terms
    assert term_tex(term) == written
