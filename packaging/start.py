"""Set up everything that SVM Studio needs, then open its window or run its tests.

    python packaging/start.py run [FILE]       also any other command: run fit data.csv
    python packaging/start.py test [pytest arguments]

Only Python is needed beforehand. Packages go into `.venv` in the checkout, and on Debian and
Ubuntu missing system packages are installed with apt-get.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def missing_system_packages() -> list[str]:
    sys.path.insert(0, str(ROOT))
    from svmstudio.gui.system import missing_packages

    packages = missing_packages()
    if importlib.util.find_spec("ensurepip") is None:
        packages.append("python3-venv")
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        packages.append("fonts-dejavu-core")
    return packages


def install_system_packages() -> None:
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    if not (packages := missing_system_packages()):
        return
    print(f"Installing system packages: {' '.join(packages)}", flush=True)
    if os.geteuid() != 0 and not shutil.which("sudo"):
        sys.exit(f"Run this as root first: apt-get install {' '.join(packages)}")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages], check=True)


def install_project(extras: str) -> None:
    """Runs pip only when pyproject.toml has changed, so later starts are quick and work offline."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    marker = ENVIRONMENT / f"installed{extras}-{digest[:16]}"
    if marker.exists() and PYTHON.exists():
        return
    print(f"Installing SVM Studio into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], check=True, cwd=ROOT)
    compile_solver = "from svmstudio.engine.compiler import compile_now; compile_now()"
    subprocess.run([PYTHON, "-c", compile_solver], check=True)
    marker.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("SVM Studio needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in ("run", "test"):
        print(__doc__, file=sys.stderr)
        return 2
    testing = sys.argv[1] == "test"
    try:
        install_system_packages()
        install_project("[test]" if testing else "")
    except subprocess.CalledProcessError as failure:
        sys.exit(f"Set-up failed at: {' '.join(map(str, failure.cmd))}")
    command = [PYTHON, "-m", "pytest" if testing else "svmstudio", *sys.argv[2:]]
    try:
        return subprocess.call(command, cwd=ROOT if testing else None)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
