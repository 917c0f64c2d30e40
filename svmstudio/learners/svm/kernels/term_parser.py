"""Parse a list of feature terms, such as x1, x2, x1^2."""

import re

from svmstudio.learners.svm.kernels import terms
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.terms import Term
from svmstudio.learners.svm.kernels.tokens import Tokens

VARIABLE = re.compile(r"x[0-9]{1,9}")


def parse_features(tokens: Tokens) -> Features:
    found: list[tuple[str, Term]] = []
    while not found or tokens.skip(","):
        start = tokens.next.position
        term = _term_sum(tokens)
        found.append((tokens.text[start : tokens.next.position].strip(), term))
    return Features(tuple(found))


def _term_sum(tokens: Tokens) -> Term:
    term = _term_product(tokens)
    while tokens.next.text in ("+", "-"):
        term = terms.Operation(tokens.take().text, (term, _term_product(tokens)))
    return term


def _term_product(tokens: Tokens) -> Term:
    term = _term_power(tokens)
    while tokens.next.text in ("*", "/"):
        term = terms.Operation(tokens.take().text, (term, _term_power(tokens)))
    return term


def _term_power(tokens: Tokens) -> Term:
    if tokens.skip("-"):
        if tokens.next.text == "-":
            tokens.fail("Did not expect '-'.")
        return terms.Operation("negative", (_term_power(tokens),))
    base = _term_atom(tokens)
    return terms.Operation("^", (base, _term_power(tokens))) if tokens.skip("^") else base


def _term_atom(tokens: Tokens) -> Term:
    if tokens.next.kind == "number":
        return terms.Constant(tokens.take_number())
    token = tokens.take()
    if VARIABLE.fullmatch(token.text):
        if int(token.text[1:]) == 0:
            tokens.fail("Columns are counted from x1.", token)
        return terms.Variable(int(token.text[1:]))
    if token.text in terms.FUNCTIONS:
        tokens.expect("(")
        term: Term = terms.Operation(token.text, (_term_sum(tokens),))
    elif token.text == "(":
        term = _term_sum(tokens)
    else:
        known = ", ".join(terms.FUNCTIONS)
        tokens.fail(f"Expected a column such as x1, a number, or one of {known}.", token)
    tokens.expect(")")
    return term
