import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from PIL import Image

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the Linux installer")


@pytest.fixture
def desktop(checkout):
    return import_module("app_desktop")


@pytest.fixture
def icons(desktop, tmp_path):
    return desktop.draw_icons(tmp_path / "icons")


@pytest.fixture
def home(tmp_path, monkeypatch):
    (folder := tmp_path / 'a `user\'s` "$HOME" \\é').mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return folder


@pytest.fixture
def app(desktop, icons, tmp_path):
    """A folder like the app's, whose program prints its arguments."""
    (folder := tmp_path / "SVM Studio 100%").mkdir()
    desktop.furnish_for_linux(folder, [], icons)
    (folder / "svmstudio").write_text("#!/bin/sh\nprintf '[%s]' \"$@\"\n")
    (folder / "svmstudio").chmod(0o755)
    return folder


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_every_icon_format_shows_the_drawing(icons):
    for name, width in (("48.png", 48), ("svmstudio.ico", 256), ("svmstudio.icns", 1024)):
        with Image.open(icons / name) as file:
            picture = file.convert("RGBA")
        assert picture.size == (width, width)
        assert picture.getpixel((0, 0))[3] == 0
        assert picture.getpixel((width * 18 // 64, width * 20 // 64)) == (0x56, 0xB4, 0xE9, 255)


@linux_only
def test_installing_twice_gives_the_command_and_uninstalling_leaves_nothing(app, home):
    run(app / "install.sh")
    run(app / "install.sh")
    assert run(home / ".local/bin/svmstudio", "a b") == "[a b]"
    assert (home / ".local/share/icons/hicolor/48x48/apps/svmstudio.png").is_file()
    run(app / "uninstall.sh")
    assert [*home.rglob("*svmstudio*")] == []
    assert (app / "svmstudio").exists()


@linux_only
def test_the_command_of_another_installation_is_kept(app, home):
    (command := home / ".local/bin/svmstudio").parent.mkdir(parents=True)
    command.write_text("from pip")
    assert "another installation" in run(app / "install.sh")
    run(app / "uninstall.sh")
    assert command.read_text() == "from pip"


@linux_only
@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's gio")
def test_the_desktop_entry_starts_the_app_after_a_move(app, home):
    run(app / "install.sh")
    run(app.rename(app.with_name("moved app")) / "install.sh")
    entry, project = home / ".local/share/applications/svmstudio.desktop", home / "a b.svmstudio"
    assert run("gio", "launch", entry, project) == f"[{project}]"


def test_notices_have_the_licences_of_what_is_bundled_and_no_others(checkout, tmp_path):
    (stray := tmp_path / "libstray.so.1").touch()
    package = Path(import_module("ziafont").__file__)
    bundled = [package, package.parent / "fonts" / "DejaVuSans.ttf", stray]
    notices = import_module("app_notices")
    text = notices.gather(bundled)
    for expected in (
        "GNU LESSER GENERAL PUBLIC LICENSE",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        next(package.parents[1].glob("ziafont-*/licenses/*")).read_text().strip(),
        "Bitstream Vera Fonts Copyright",
        "libstray.so.1",
    ):
        assert expected in text
    assert "scipy" not in text.lower()
    assert str(tmp_path) not in text
