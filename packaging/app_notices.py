"""The third-party notices, gathered from the licence files of whatever the app holds."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from ziafont import Font

_HERE = Path(__file__).resolve().parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")
_PREFACE = """\
SVM Studio is under the MIT licence, in the file LICENSE. This app also holds the software below,
each part under its own terms.
"""
_QT = """\
Qt, PySide6 and Shiboken6 are copyright The Qt Company Ltd. and other contributors. They are used
unchanged, under the GNU Lesser General Public License, version 3. That licence follows, with the
GNU General Public License to which it adds. They are separate shared libraries, in the folders
PySide6 and shiboken6 of this app, and you may replace them with your own builds.

Source of Qt: https://download.qt.io/archive/qt/
Source of PySide6 and Shiboken6: https://download.qt.io/official_releases/QtForPython/
Notices for the code inside Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html
Notice for ICU, which comes with Qt on Linux: https://www.unicode.org/license.txt
"""

Section = tuple[str, str]


def gather(sources: Iterable[Path]) -> str:
    """`sources` are the bundled files, where they are on this machine."""
    # A namespace package has no file.
    left = {path.resolve() for path in sources if path.is_file()}
    fonts = sorted(path for path in left if path.suffix in (".ttf", ".otf"))
    sections = [_python(), _qt()]
    for each in sorted(distributions(), key=lambda each: each.name.lower()):
        files = {Path(str(file.locate())).resolve() for file in each.files or ()}
        # Every executable begins with PyInstaller's loader.
        if each.name != "svmstudio" and (files & left or each.name.lower() == "pyinstaller"):
            sections.append((f"{each.name} {each.version}", "\n\n".join(_terms(each))))
        left -= files
    sections += map(_font, fonts)
    sections += _system_libraries(sorted(filter(_is_system_library, left)))
    contents = "".join(f"  {title}\n" for title, _ in sections)
    rule = "=" * 100
    texts = (f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in sections)
    return "\n".join((_PREFACE, contents, *texts))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Section:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in Path(folder).glob("LICENSE*.txt"):  # conda's is LICENSE_PYTHON.txt.
            return f"Python {platform.python_version()}", _read(file)
    raise FileNotFoundError(f"The Python in {sys.base_prefix} has no LICENSE.txt to pass on.")


def _qt() -> Section:
    """Qt's wheels name their licences but do not hold the texts."""
    texts = [_read(_HERE / "licences" / name) for name in ("LGPL-3.0.txt", "GPL-3.0.txt")]
    return f"Qt {distribution('PySide6-Essentials').version}", "\n\n".join((_QT, *texts))


def _terms(package: Distribution) -> Iterator[str]:
    fields = ("License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL")
    # Some packages paste their whole licence file into a field.
    yield "\n".join(
        f"{field}: {value.splitlines()[0]}"
        for field in fields
        for value in package.metadata.get_all(field, ())
        if value
    )
    for file in package.files or ():
        path = Path(str(file.locate()))
        is_listed = file.parts[0].endswith(".dist-info") and "licenses" in file.parts
        if is_listed or (_LICENCE_FILE.search(file.name) and ".py" not in file.suffix):
            yield f"--- {file}\n\n{_read(path)}"
        elif file.name.endswith(".cyclonedx.json"):
            yield f"--- Compiled into it, by {file}\n\n{_components(path)}"


def _components(bill_of_materials: Path) -> str:
    lines = []
    for part in json.loads(_read(bill_of_materials)).get("components", ()):
        terms = ", ".join(each.get("expression", "") for each in part.get("licenses", ()))
        lines.append(f"{part['name']} {part.get('version', '')}: {terms}  {part.get('author', '')}")
    return "\n".join(line.rstrip() for line in lines)


def _font(path: Path) -> Section:
    names = Font(path).info.names
    return f"The font {names.family}", f"{names.copyright}\n\n{names.license}"


def _is_system_library(path: Path) -> bool:
    is_library = re.search(r"\.(so(\.[\d.]+)?|dylib|dll)$", path.name, re.IGNORECASE)
    is_python = path.name.startswith(("libpython", "python3")) or "lib-dynload" in path.parts
    return bool(is_library) and not is_python


def _system_libraries(libraries: Iterable[Path]) -> Iterator[Section]:
    by_licence: dict[tuple[Path, ...], list[str]] = {}
    for library in libraries:
        by_licence.setdefault(_licence_files(library), []).append(library.name)
    if unknown := ", ".join(by_licence.pop((), ())):
        print(f"WARNING: no licence file was found for {unknown}", file=sys.stderr)
        yield "Other libraries", f"These came with Python or with the system: {unknown}"
    common: set[str] = set()
    for files, names in by_licence.items():
        text = "\n\n".join(map(_read, files))
        common.update(_COMMON_LICENCE.findall(text))
        yield ", ".join(names), text
    # Debian's files refer to these instead of repeating them.
    yield from ((name, _read(Path(name))) for name in sorted(common) if Path(name).is_file())


def _licence_files(library: Path) -> tuple[Path, ...]:
    """As the system's package manager knows them."""
    # dpkg may know a file by its path from before /lib became a link to /usr/lib.
    owners = _ask("dpkg-query", "--search", str(library), str(library).removeprefix("/usr"))
    files = [
        Path("/usr/share/doc", line.partition(":")[0], "copyright") for line in owners[:1]
    ] or map(Path, _ask("rpm", "--query", "--licensefiles", "--file", str(library)))
    return tuple(file.resolve() for file in files if file.is_file())


def _ask(*command: str) -> list[str]:
    if not shutil.which(command[0]):
        return []
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
