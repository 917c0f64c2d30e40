import numpy as np
import pytest
from sklearn import datasets

from svmstudio.data.samples.real import REAL_SAMPLES


@pytest.mark.parametrize("real", REAL_SAMPLES.values(), ids=lambda real: real.name)
def test_every_value_and_class_is_scikit_learns(real):
    table, loaded = real.table(), getattr(datasets, f"load_{real.name}")()
    rows = table.dataset()
    names = np.array(real.classes or loaded.target_names).astype(str)
    kept = [row for row, k in enumerate(loaded.target) if not real.only or names[k] in real.only]
    assert np.array_equal(np.column_stack([c.values for c in rows.columns]), loaded.data[kept])
    assert np.array_equal(np.array(rows.classes)[rows.labels], names[loaded.target[kept]])
    assert not table.doubtful
