import json
import subprocess
import sys

from svmstudio.core.shell import shell_words

WORDS = ["plain", "", "a b", "it's", 'say "a & b"', "x<3", "a|b", "rbf(gamma=2)^2", "Zoë", "a,b"]
WORDS += ["C:\\my data\\", 'back\\"slash', "50%"]


def test_this_systems_shell_gives_the_words_back(tmp_path):
    (echo := tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = shell_words(sys.executable, str(echo), *WORDS)
    assert json.loads(subprocess.check_output(line, shell=True)) == WORDS


def test_windows_gets_double_quotes_where_needed(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_words("--ignore", "my id", "C:\\a.csv") == '--ignore "my id" "C:\\a.csv"'
