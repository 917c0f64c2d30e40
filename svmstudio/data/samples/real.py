"""Real measurements that come with scikit-learn."""

from dataclasses import dataclass

import numpy as np

from svmstudio.data.read.frames import read_columns
from svmstudio.data.read.table import Table


@dataclass(frozen=True)
class RealSample:
    """`name` is scikit-learn's. `classes` stand in for names there that say nothing.

    With `only`, it has the rows of just those classes.
    """

    name: str
    about: str
    credit: str
    label: str
    classes: tuple[str, ...] = ()
    only: tuple[str, ...] = ()

    def table(self) -> Table:
        from sklearn import datasets

        loaded = getattr(datasets, f"load_{self.name}")()
        labels = np.asarray(self.classes or loaded.target_names)[loaded.target].astype(str)
        kept = np.isin(labels, self.only or labels)
        columns = dict(zip(map(str, loaded.feature_names), loaded.data[kept].T, strict=True))
        return read_columns(columns, self.label, labels[kept])


_DIGITS_CREDIT = "E. Alpaydin and C. Kaynak (1998); UCI repository, CC BY 4.0."
# By title, which a project keeps.
REAL_SAMPLES = {
    "Iris flowers": RealSample(
        "iris",
        "Three species of iris, by the length and width of their petals and sepals.",
        "Measured by E. Anderson; published by R. A. Fisher (1936).",
        "species",
    ),
    "Italian wines": RealSample(
        "wine",
        "Wines from three kinds of grape, by 13 results of a chemical analysis.",
        "M. Forina and others; UCI repository, CC BY 4.0.",
        "wine",
        ("Barolo", "Grignolino", "Barbera"),
    ),
    "Breast cancer": RealSample(
        "breast_cancer",
        "Benign and malignant lumps, by 30 measures of their cell nuclei under a microscope.",
        "W. Wolberg, W. Street and O. Mangasarian (1995); UCI repository, CC BY 4.0.",
        "diagnosis",
    ),
    "Digits 3, 5 and 8": RealSample(
        "digits",
        "Three handwritten digits that look alike, each as 8 × 8 shades of grey.",
        _DIGITS_CREDIT,
        "digit",
        only=("3", "5", "8"),
    ),
    "All ten digits": RealSample(
        "digits",
        "Handwritten digits as 8 × 8 shades of grey: more classes than a flat picture can part.",
        _DIGITS_CREDIT,
        "digit",
    ),
}
