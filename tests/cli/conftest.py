import json

import pytest

from svmstudio.cli import main


@pytest.fixture
def report(capsys):
    def report(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        return found | {"notices": {notice["code"] for notice in found["notices"]}}

    return report
