from importlib import import_module

import pytest

KEPT = ["QtWidgets.pyi", "Qt6Gui.dll", "Qt/lib/libQt6Svg.so.6", "Qt/plugins/platforms/libqxcb.so"]
UNUSED = ["Qt6Quick.dll", "Qt/lib/QtQml.framework/Versions/A/QtQml", "Qt/qml/QtQuick/qmldir"]


@pytest.mark.parametrize("library", ["Lib", "lib/python3.11"])
def test_only_the_unused_parts_of_qt_are_removed(checkout, tmp_path, library):
    qt = tmp_path / "qml" / library / "site-packages" / "PySide6"
    for name in KEPT + UNUSED:
        (qt / name).parent.mkdir(parents=True, exist_ok=True)
        (qt / name).touch()
    import_module("start").remove_unused_qt(tmp_path / "qml")
    assert {path for path in qt.rglob("*") if path.is_file()} == {qt / name for name in KEPT}
