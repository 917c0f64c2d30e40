"""Try the Windows build on Linux, under Wine.

    python3 packaging/wine.py readme                   the README's commands and its example
    python3 packaging/wine.py test [pytest arguments]
    python3 packaging/wine.py run COMMAND              such as: run fit data.csv

It needs micromamba, which fetches Windows' Python from conda-forge. On Debian it installs Wine
with apt-get. All else goes into `build/wine`, where Windows' Python runs `start.py` in a copy of
the checkout. Qt draws off screen, because its native window aborts under Wine 8.
"""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from subprocess import PIPE, STDOUT

from start import ROOT, apt_install

FOLDER = ROOT / "build" / "wine"
DRIVE = FOLDER / "prefix" / "drive_c"
PYTHON = DRIVE / "Python"
# Many users' folders have spaces and accents in their names.
COPY = DRIVE / "Zoë Ng" / "svmstudio"
ENVIRONMENT = {
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    # No offers to install .NET or a browser, and Microsoft's C library for Wine's incomplete one.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
    "WINEPATH": r"C:\Python\Library\bin",
    "LC_ALL": "C.UTF-8",
    "PIP_CONSTRAINT": r"C:\constraints.txt",
    "WINEQT_QPA_PLATFORM": "offscreen",  # Wine passes Qt's variables on only under this prefix.
}
EXAMPLE = """
from sklearn.datasets import make_moons
from svmstudio import SVMClassifier
X, y = make_moons(600, noise=0.2, random_state=0)
model = SVMClassifier(kernel="rbf(gamma=2) + 0.5*linear", C=10).fit(X, y)
print(model.status_, model.duality_gap_)
raise SystemExit(model.status_ != "optimal")
"""
# Nobody can close a window that is off screen, so it closes itself once it shows a boundary.
WINDOW = """
from PySide6.QtCore import QTimer
from svmstudio.cli import main
from svmstudio.gui.shell import window

class Closing(window.MainWindow):
    def showEvent(self, event):
        super().showEvent(event)
        QTimer(self, interval=100, timeout=self.close_if_drawn).start()

    def close_if_drawn(self):
        if (outcome := self.workspace.slot.outcome) and outcome.scene.boundaries:
            print("The window shows a boundary.")
            self.close()

window.MainWindow = Closing
raise SystemExit(main([]))
"""
COMMANDS = [
    ["inspect", "C:/données.csv"],
    ["tune", "C:/données.csv", "-o", "C:/model.json"],
    ["predict", "C:/model.json", "C:/données.csv", "-o", "C:/predicted.csv"],
    ["plot", "C:/données.csv", "-o", "C:/figure.png"],
]


def wine(*command: str | Path) -> int:
    """Through pipes, because Python cannot start there on a stream that leads to a file."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")} | ENVIRONMENT
    process = subprocess.Popen(
        ["wine", *command], cwd=COPY, env=environment, stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )

    def relay() -> None:
        while process.stdout and (said := os.read(process.stdout.fileno(), 4096)):
            print(said.decode("cp1252", "replace"), end="", flush=True)

    (thread := threading.Thread(target=relay, daemon=True)).start()
    process.wait()
    thread.join(1)  # Wine's own processes keep the pipe open.
    return process.returncode


def set_up() -> None:
    if not (shutil.which("wine") and shutil.which("ld")):
        apt_install(["binutils", "wine", "wine64"])
    if (constraints := DRIVE / "constraints.txt").exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, to fetch Windows' Python.")
    COPY.mkdir(parents=True, exist_ok=True)
    wine("winecfg", "-v", "win10")
    channel = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
    subprocess.run(["micromamba", "create", "-qyp", PYTHON, *channel, "python=3.12"], check=True)
    shutil.rmtree(PYTHON / "lib")  # Windows cannot have it beside Lib.
    make_up_for_wine()
    # A later Qt needs more than Wine has, and NumPy 2.5's BLAS can crash: see docs/install.md.
    constraints.write_text("PySide6-Essentials==6.8.3\nnumpy<2.5\n")


def make_up_for_wine() -> None:
    """Wine 8 lacks three things that Windows has. Python can do without two."""
    (PYTHON / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    module = PYTHON / "Lib" / "shutil.py"
    module.write_bytes(module.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
    # The reader of workbooks asks this library for random bytes, which an older one gives too.
    (exports := FOLDER / "exports.def").write_text("EXPORTS ProcessPrng=advapi32.SystemFunction036")
    library = DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    subprocess.run(["ld", "-mi386pep", "--shared", "-e0", exports, "-o", library], check=True)


def copy_checkout() -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    for folder in {name.partition("/")[0] for name in names if "/" in name}:
        for file in (COPY / folder).rglob("*.py"):  # What is compiled stays.
            if not (ROOT / file.relative_to(COPY)).exists():
                file.unlink()
    for name in filter(lambda name: (ROOT / name).is_file(), names):
        (COPY / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, COPY / name)
    if not (shared := COPY.with_name("shared")).is_symlink():
        shared.symlink_to(ROOT.with_name("shared"))


def start(*arguments: str) -> int:
    return wine(PYTHON / "python.exe", r"packaging\start.py", *arguments)


def try_readme() -> int:
    rows = (f"{n % 7}.5,{n % 5}.25,{'α' if n % 7 < 3 else 'β'}\n" for n in range(60))
    (DRIVE / "données.csv").write_text("".join(["x,y,class\n", *rows]), encoding="utf-8")
    if failure := start("run", "--help"):
        return failure
    statuses = [start("run", *command) for command in COMMANDS]
    python = COPY / ".venv" / "Scripts" / "python.exe"
    statuses += [wine(python, "-c", script) for script in (WINDOW, EXAMPLE)]
    print(f"{statuses.count(0)} of {len(statuses)} worked.")
    return int(any(statuses))


def main() -> int:
    if sys.argv[1:2] not in (["readme"], ["test"], ["run"]):
        print(__doc__, file=sys.stderr)
        return 2
    set_up()
    copy_checkout()
    return try_readme() if sys.argv[1] == "readme" else start(*sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
