"""What the first seconds after installing rest on: small jobs with NumPy alone."""

import numpy as np
import pytest
import scipy.linalg

from svmstudio.learners.svm.compiled import compiler
from svmstudio.learners.svm.solver.cholesky import Cholesky


@pytest.mark.parametrize("size", [1, 47, 48, 130])
@pytest.mark.parametrize("busy", [False, True])
def test_cholesky_solves_as_scipy_does(monkeypatch, size, busy):
    monkeypatch.setattr(compiler, "is_ready", lambda: not busy)
    random = np.random.default_rng(size)
    half, right = random.normal(size=(size, size + 3)), random.normal(size=size)
    matrix = half @ half.T
    cholesky = Cholesky(matrix)
    assert not cholesky.failed
    np.testing.assert_allclose(cholesky.solve(right), scipy.linalg.solve(matrix, right), rtol=1e-7)
    assert Cholesky(-matrix).failed
