"""The one-folder app for Linux, Windows and macOS. Build it with: python packaging/start.py app"""

import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(SPECPATH)
sys.path[:0] = [str(HERE), str(HERE.parent)]

import app_contents
import app_desktop
import app_notices

icons = app_desktop.draw_icons(Path(workpath, "icons"))
found = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(HERE.parent)],
    hookspath=[str(HERE / "hooks")],
    hiddenimports=app_contents.modules(),
    datas=app_contents.data(),
    excludes=app_contents.UNUSED_MODULES,
)
binaries, data = app_contents.used(found.binaries), app_contents.used(found.datas)
sources = [source for _, source, kind in found.pure + binaries + data if kind != "SYMLINK"]
notices = Path(workpath, "THIRD-PARTY-NOTICES.txt")
notices.write_text(app_notices.gather(map(Path, sources)), encoding="utf-8")
papers = [HERE.parent / "LICENSE", notices]
archive = PYZ(found.pure)


def executable(name, *, console, icon=None):
    return EXE(
        archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


if sys.platform == "darwin":
    data += [(paper.name, str(paper), "DATA") for paper in papers]
    BUNDLE(
        COLLECT(executable("svmstudio", console=False), binaries, data, name="svmstudio"),
        name="SVM Studio.app",
        icon=str(icons / "svmstudio.icns"),
        bundle_identifier=app_desktop.BUNDLE_IDENTIFIER,
        version=version("svmstudio"),
        info_plist=app_desktop.INFO_PLIST,
    )
elif sys.platform == "win32":
    # A Windows program either always has a console or never has one.
    icon = str(icons / "svmstudio.ico")
    window = executable("SVM Studio", console=False, icon=icon)
    command = executable("svmstudio", console=True, icon=icon)
    folder = COLLECT(window, command, binaries, data, name="svmstudio")
    app_desktop.furnish_for_windows(Path(folder.name), papers)
else:
    folder = COLLECT(executable("svmstudio", console=True), binaries, data, name="svmstudio")
    app_contents.strip_symbols(Path(folder.name))
    app_desktop.furnish_for_linux(Path(folder.name), papers, icons)
