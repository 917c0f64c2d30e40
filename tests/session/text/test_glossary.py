"""Finding the glossary's terms in a text."""

import pytest

from svmstudio.session.text.glossary import glossary, terms_in


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Support vectors", ["Support vector"]),
        ("Balanced accuracy", ["Balanced accuracy"]),
        ("10-fold cross-validation", ["Cross-validation"]),
        ("Classes", ["Class"]),
        ("Each class has a margin, f = ±1", ["Margin", "f"]),
        ("F", []),
        ("costly", []),
    ],
)
def test_the_longest_name_wins_and_everyday_words_count_only_alone(text, names):
    assert [term.names.split(", ")[0] for term in terms_in(text)] == names


def test_every_name_finds_its_own_term():
    for term in glossary().values():
        for name in term.names.split(", "):
            assert terms_in(name) == [term]
