"""Set up everything that SVM Studio needs, then open its window, test it or build its app.

    python packaging/start.py run [FILE]       also any other command: run fit data.csv
    python packaging/start.py test [pytest arguments]
    python packaging/start.py app [PyInstaller arguments]

Only Python is needed beforehand. Packages go into `.venv` in the checkout (for the app, into
`build`), and on Debian and Ubuntu missing system packages are installed with apt-get.
"""

import ctypes.util
import hashlib
import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Each task's environment, its extras, and what Python runs. The app has an environment to itself,
# because PyInstaller bundles any optional library that it finds.
TASKS = {
    "run": (".venv", "", ["svmstudio"]),
    "test": (".venv", "[test]", ["pytest", "-n", "auto", "--dist", "loadfile"]),
    "app": ("build/environment", "[app]", ["PyInstaller", "-y", "packaging/svmstudio.spec"]),
}
# The first, which only Debian has, takes half the time.
BROWSERS = ("chromium-headless-shell", "chromium")
UNUSED_QT = re.compile(r"^(lib)?Qt6?(Qml|Quick|Labs|Designer)|^(qml|metatypes|translations)")


def missing_system_packages(task: str) -> list[str]:
    sys.path.insert(0, str(ROOT))
    from svmstudio.gui.shell.system import missing_packages

    packages = missing_packages()
    if importlib.util.find_spec("ensurepip") is None:
        packages.append("python3-venv")
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        packages.append("fonts-dejavu-core")
    if task == "test" and not any(map(shutil.which, BROWSERS)):  # for the web pages
        is_debian = platform.freedesktop_os_release()["ID"] == "debian"
        packages.append(BROWSERS[0] if is_debian else BROWSERS[1])
    if task == "test" and not ctypes.util.find_library("atomic"):  # for Playwright's driver
        packages.append("libatomic1")
    if task == "app":
        if not shutil.which("objdump"):
            packages.append("binutils")
        # Debian's own Python comes without the shared library that the app is made from.
        library = f"python3.{sys.version_info.minor}"
        if sys.base_prefix == "/usr" and not ctypes.util.find_library(library):
            packages.append(f"lib{library}")
    return packages


def install_system_packages(task: str) -> None:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    if packages := missing_system_packages(task):
        apt_install(packages)


def apt_install(packages: list[str]) -> None:
    print(f"Installing system packages: {' '.join(packages)}", flush=True)
    if os.geteuid() != 0 and not shutil.which("sudo"):
        sys.exit(f"Run this as root first: apt-get install {' '.join(packages)}")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages], check=True)


def install_project(environment: Path, extras: str) -> Path:
    """Runs pip only when pyproject.toml has changed, so later starts are quick and work offline."""
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    marker = environment / f"installed{extras}-{digest[:16]}"
    if marker.exists() and python.exists():
        return python
    print(f"Installing SVM Studio into {environment}. This takes a minute or two.", flush=True)
    # Not again: Windows cannot replace a Python that is running, as it may be to compile.
    if not (python.exists() and python.with_stem("pip").exists()):
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    # Most modules are never imported, so Python is left to byte-compile those that are.
    pip = [str(python), "-m", "pip", "install", "-q", "--no-compile"]
    subprocess.run([*pip, "-e", f".{extras}"], check=True, cwd=ROOT)
    remove_unused_qt(environment)
    marker.touch()
    return python


def remove_unused_qt(environment: Path) -> None:
    """Qt's smallest wheel still holds a second toolkit, and the tools that go with it."""
    qt = next(environment.glob("**/site-packages/PySide6"))
    for path in [path for path in qt.rglob("*") if UNUSED_QT.search(path.name)]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("SVM Studio needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        print(__doc__, file=sys.stderr)
        return 2
    task = sys.argv[1]
    environment, extras, module = TASKS[task]
    try:
        install_system_packages(task)
        python = install_project(ROOT / environment, extras)
    except subprocess.CalledProcessError as failure:
        sys.exit(f"Set-up failed at: {' '.join(map(str, failure.cmd))}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each start would byte-compile again.
    try:
        return subprocess.call(
            [python, "-m", *module, *sys.argv[2:]], cwd=None if task == "run" else ROOT
        )
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
