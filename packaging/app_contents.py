"""What goes into the app beyond the imports that PyInstaller can follow, and what stays out."""

import subprocess
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata, get_package_paths

from svmstudio.learners.registry import LEARNERS
from svmstudio.learners.scikit.base import ScikitLearner

ROOT = Path(__file__).resolve().parents[1]

# Libraries import these if they are there, for features that SVM Studio does not use.
UNUSED_MODULES = [
    *("IPython", "matplotlib", "pandas", "polars", "pytest", "setuptools", "pkg_resources"),
    *("_curses", "_distutils_hack", "readline", "sqlite3", "tkinter", "pydoc_data"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingmath", "PIL._imagingtk"),
    "scipy.io._fast_matrix_market._fmm_core",
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
    # Dask wants the same Python and libraries on every machine, which an app cannot promise.
    *("dask", "distributed"),
    "pyarrow",  # Its three main libraries alone would add 70 MiB.
]
_UNUSED_FILES = (
    "*.dist-info/direct_url.json",  # It names the folder of the build.
    "*.dist-info/RECORD",
    "*.dist-info/sboms/*",
    "*libonnxruntime.*",  # The Python module has its own copy inside.
    "PySide6/*translations/*",
    *(f"sklearn/datasets/{folder}/*" for folder in ("images", "tests")),
    *(f"sklearn/*.{source}" for source in ("build", "c", "cpp", "h", "px?", "pyi", "pyx", "tp")),
)
_WITH_SYMBOLS = ("libllvmlite.so", "libpython*", "lib-dynload/*", "chardet/*", "regex/*")


def modules() -> list[str]:
    """The modules that are imported by name: the estimators', and all those of some packages."""
    folders = {
        name: Path(get_package_paths(name)[1]) for name in ("skops.io", "ziafont", "ziamath")
    }
    learners = [kind for kind in LEARNERS.values() if issubclass(kind, ScikitLearner)]
    names = [learner.estimator_path.rpartition(".")[0] for learner in learners]
    names += ["sklearn.datasets.data", "sklearn.datasets.descr"]  # the real samples' folders
    for package, folder in {"svmstudio": ROOT / "svmstudio", **folders}.items():
        # By their files, because a folder without __init__.py is a package too.
        for file in sorted(folder.rglob("*.py")):
            parts = file.relative_to(folder).with_suffix("").parts
            if not {"tests", "__main__"} & set(parts):
                names.append(".".join((package, *parts)).removesuffix(".__init__"))
    return names


def data() -> list[tuple[str, str]]:
    """Each source, with its folder in the app."""
    found = [(str(ROOT / name), f"svmstudio/_{name}") for name in ("docs", "resources")]
    for package in ("latex2mathml", "ziafont", "ziamath"):
        found += collect_data_files(package)
    # These look up their own versions.
    for distribution in ("latex2mathml", "onnx", "svmstudio"):
        found += copy_metadata(distribution)
    return found


def used(entries: Iterable[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Takes and returns PyInstaller's (name in the app, source, kind)."""
    return [
        entry
        for entry in entries
        if not any(fnmatch(Path(entry[0]).as_posix(), unused) for unused in _UNUSED_FILES)
    ]


def strip_symbols(app: Path) -> None:
    """On Linux. Not all, because `strip` can break a library that was patched for its wheel."""
    libraries = [file for file in app.rglob("*.so*") if not file.is_symlink()]
    chosen = [file for file in libraries if any(map(file.match, _WITH_SYMBOLS))]
    subprocess.run(["strip", "--strip-unneeded", *chosen], check=True)
