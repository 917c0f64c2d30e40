"""Keeps only the Qt plug-ins in use. The others would bring GTK, Qt Quick and more with them."""

from fnmatch import fnmatch
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED = (
    "*/egldeviceintegrations/*",
    "*/generic/*",
    "*/wayland-graphics-integration-*/*",
    "*/xcbglintegrations/*",
    *(f"*/imageformats/*q{name}.*" for name in ("icns", "pdf", "tga", "tiff", "wbmp", "webp")),
    *(f"*/platforms/*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhrdisplay", "vnc")),
    "*/platforminputcontexts/*virtualkeyboard*",
    "*/platformthemes/*gtk3*",
)

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _plugins
    if not any(fnmatch(Path(source).as_posix(), unused) for unused in _UNUSED)
]
