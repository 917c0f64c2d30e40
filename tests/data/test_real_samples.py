import numpy as np
import pytest
from sklearn import datasets

from svmstudio.data.samples.real import REAL_SAMPLES


@pytest.mark.parametrize("real", REAL_SAMPLES.values(), ids=lambda real: real.name)
def test_every_value_and_class_is_scikit_learns(real):
    table, loaded = real.table(), getattr(datasets, f"load_{real.name}")()
    rows = table.dataset()
    assert np.array_equal(np.column_stack([c.values for c in rows.columns]), loaded.data)
    names = np.array(real.classes or loaded.target_names).astype(str)
    assert np.array_equal(np.array(rows.classes)[rows.labels], names[loaded.target])
    assert not table.doubtful
