"""Commands as the user would type them on this system."""

import re
import shlex
import sys


def shell_words(*words: str) -> str:
    """The words on one line, each quoted if it needs to be."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, words))


def _for_windows(word: str) -> str:
    """Double quotes serve cmd.exe, PowerShell and Git Bash. Backslashes count twice before one."""
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
