import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.folds import hold_out_positions


def test_the_rows_held_out_are_scikit_learns():
    random = np.random.default_rng(0)
    for seed in range(300):
        sizes = random.choice([2, 3, 7, 10, 49], random.integers(1, 6))
        labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
        share, rows = random.choice([0.1, 0.25, 1 / 3, 0.5, 0.9]), np.arange(len(labels))
        try:
            kept, held = train_test_split(rows, test_size=share, stratify=labels, random_state=seed)
        except ValueError:
            with pytest.raises(SVMStudioError, match="cannot be split"):
                hold_out_positions(labels, share, seed, None)
        else:
            expected = np.sort(held[np.isin(labels[held], labels[kept])])
            np.testing.assert_array_equal(hold_out_positions(labels, share, seed, None), expected)
