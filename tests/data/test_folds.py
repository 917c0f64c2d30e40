import numpy as np
import pytest
from sklearn.model_selection import StratifiedGroupKFold, train_test_split

from svmstudio.core.errors import SVMStudioError
from svmstudio.data.folds import hold_out_positions
from svmstudio.data.grouped_folds import fold_of_each_row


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


@pytest.mark.parametrize("seed", range(40))
def test_the_folds_of_groups_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    folds, classes = random.choice([2, 3, 5, 10]), random.choice([2, 3, 9])
    groups = 3 * random.integers(0, random.choice([12, 40, 150]), 400)
    # Classes that follow the groups make the ties that rounding decides.
    labels = 2 * ((groups // 3 if seed % 2 else random.integers(0, 90, 400)) % classes)
    found = fold_of_each_row(labels, groups, folds, seed)
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
    for fold, (_, held) in enumerate(splitter.split(labels, labels, groups)):
        np.testing.assert_array_equal(np.flatnonzero(found == fold), held)
