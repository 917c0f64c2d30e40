"""Where the application keeps what it remembers between runs."""

import os
import sys
from pathlib import Path


def state_folder() -> Path:
    """It may not exist, and may be impossible to make. Raises OSError if there is no home."""
    if (chosen := Path(os.environ.get("XDG_STATE_HOME", ""))).is_absolute():
        return chosen / "svmstudio"
    try:
        home = Path.home()
    except RuntimeError as error:
        raise OSError(str(error)) from None
    usual = {"darwin": "Library/Application Support", "win32": "AppData/Local"}
    return home / usual.get(sys.platform, ".local/state") / "svmstudio"
