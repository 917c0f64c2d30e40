"""Real measurements that come with scikit-learn."""

from dataclasses import dataclass

import numpy as np

from svmstudio.data.read.frames import read_columns
from svmstudio.data.read.table import Table


@dataclass(frozen=True)
class RealSample:
    """`name` is scikit-learn's. `classes` stand in for names there that say nothing."""

    name: str
    about: str
    credit: str
    label: str
    classes: tuple[str, ...] = ()

    def table(self) -> Table:
        from sklearn import datasets

        loaded = getattr(datasets, f"load_{self.name}")()
        columns = dict(zip(map(str, loaded.feature_names), loaded.data.T, strict=True))
        labels = np.asarray(self.classes or loaded.target_names)[loaded.target].astype(str)
        return read_columns(columns, self.label, labels)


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
    "Handwritten digits": RealSample(
        "digits",
        "The digits 0 to 9 in many people's handwriting, each as 8 × 8 shades of grey.",
        "E. Alpaydin and C. Kaynak (1998); UCI repository, CC BY 4.0.",
        "digit",
    ),
}
