"""What each desktop needs to show the app, and to open projects with it."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_HERE = Path(__file__).resolve().parent
_DRAWING = _HERE.parent / "resources" / "icons" / "app.svg"
_SIZES = (16, 24, 32, 48, 64, 128, 256)
_MACOS_SIZES = (512, 1024)

BUNDLE_IDENTIFIER = "org.svmstudio.SVMStudio"
_PROJECT_TYPE = "org.svmstudio.project"
INFO_PLIST = {
    "NSHighResolutionCapable": True,
    "LSApplicationCategoryType": "public.app-category.education",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "SVM Studio project",
            "CFBundleTypeIconFile": "svmstudio.icns",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        },
        {
            "CFBundleTypeName": "Table",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "LSItemContentTypes": ["public.delimited-values-text"],
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": "SVM Studio project",
            "UTTypeIconFile": "svmstudio.icns",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {
                "public.filename-extension": ["svmstudio"],
                "public.mime-type": ["application/x-svmstudio"],
            },
        }
    ],
}


def draw_icons(folder: Path) -> Path:
    """Fills and returns the folder: SIZE.png, svmstudio.ico and svmstudio.icns."""
    folder.mkdir(parents=True, exist_ok=True)
    # Each size is drawn from the vectors, which is sharper than shrinking the largest.
    pictures = {size: _drawn(size) for size in _SIZES + _MACOS_SIZES}
    for size in _SIZES:
        pictures[size].save(folder / f"{size}.png")
    every, sizes = list(pictures.values()), [(size, size) for size in _SIZES]
    every[-1].save(folder / "svmstudio.ico", sizes=sizes, append_images=every)
    every[-1].save(folder / "svmstudio.icns", append_images=every)
    return folder


def _drawn(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(_DRAWING)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def furnish_for_windows(app: Path, papers: Iterable[Path]) -> None:
    for file in (*papers, *(_HERE / "windows").iterdir()):
        shutil.copy(file, app)


def furnish_for_linux(app: Path, papers: Iterable[Path], icons: Path) -> None:
    """`share` is laid out as install.sh copies it to the user's data folder."""
    linux, theme = _HERE / "linux", "share/icons/hicolor"
    places = {
        **{file.name: file for file in (*papers, *linux.glob("*.sh"))},
        "share/applications/svmstudio.desktop": linux / "svmstudio.desktop",
        "share/mime/packages/svmstudio.xml": linux / "svmstudio.xml",
        f"{theme}/scalable/apps/svmstudio.svg": _DRAWING,
        **{f"{theme}/{n}x{n}/apps/svmstudio.png": icons / f"{n}.png" for n in _SIZES},
    }
    for place, file in places.items():
        (app / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, app / place)
    for script in app.glob("*.sh"):
        script.chmod(0o755)
