import subprocess
import sys
import tarfile
import zipfile

import pytest


def files(folder):
    found = (path for path in folder.rglob("[!.]*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


def build(target, source, folder):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder]
    subprocess.run(command, cwd=source, check=True, capture_output=True)
    return next(folder.iterdir())


def test_a_wheel_made_from_the_sdist_holds_the_package_and_its_resources_only(checkout, tmp_path):
    pytest.importorskip("hatchling")
    with tarfile.open(build("sdist", checkout, tmp_path / "sdist")) as sdist:
        for member in sdist:
            (path := tmp_path / "source" / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(sdist.extractfile(member).read())
    [source] = (tmp_path / "source").iterdir()
    with zipfile.ZipFile(build("wheel", source, tmp_path / "wheel")) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")

    assert {name for name in names if ".dist-info/" not in name} == {
        *(f"svmstudio/{name}" for name in files(checkout / "svmstudio")),
        *(f"svmstudio/_resources/{name}" for name in files(checkout / "resources")),
        *(f"svmstudio/_docs/{name}" for name in files(checkout / "docs")),
    }
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    where = "from svmstudio.core.resources import RESOURCES; print(RESOURCES)"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path / "site", text=True)
    assert (tmp_path / "site" / "svmstudio" / "_resources").samefile(found.strip())
    where = "from svmstudio.session.text import manual; print(manual.DOCS, *manual.read_manual({}))"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path / "site", text=True)
    assert "_docs guide.md glossary.md" in found
