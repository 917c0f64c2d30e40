"""What goes into the app beyond the imports that PyInstaller can follow, and what stays out."""

from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(__file__).resolve().parents[1]

# Libraries import these if they are there, for features that SVM Studio does not use.
UNUSED_MODULES = [
    *("IPython", "matplotlib", "pandas", "polars", "pytest", "setuptools", "pkg_resources"),
    *("_curses", "_distutils_hack", "readline", "sqlite3", "tkinter", "pydoc_data"),
    *("PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL._webp"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),
    # Dask wants the same Python and libraries on every machine, which an app cannot promise.
    *("dask", "distributed"),
]
_UNUSED_FILES = (
    "*.dist-info/direct_url.json",  # It names the folder of the build.
    "*.dist-info/RECORD",
    "*.dist-info/sboms/*",
    "*libonnxruntime.*",  # The Python module has its own copy inside.
    "PySide6/*translations/*",
    "sklearn/datasets/*/*",
    *(f"sklearn/*.{source}" for source in ("build", "c", "cpp", "h", "px?", "pyi", "pyx", "tp")),
)


def modules() -> list[str]:
    """All of SVM Studio and of skops, since both import their parts by name."""
    files = sorted((ROOT / "svmstudio").rglob("*.py"))
    own = [".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files]
    skops: list[str] = collect_submodules("skops.io", lambda name: ".tests" not in name)
    return [name.removesuffix(".__init__") for name in own] + skops


def data() -> list[tuple[str, str]]:
    """Each source, with its folder in the app."""
    found = [(str(ROOT / "resources"), "svmstudio/_resources")]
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
