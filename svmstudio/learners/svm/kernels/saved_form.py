"""A kernel as a model file holds it: its `kind`, and its fields by name."""

from dataclasses import fields
from itertools import count
from typing import Annotated, Any

import msgspec

from svmstudio.core.errors import SVMStudioError
from svmstudio.learners.svm.kernels import composed, free_forms, kernels
from svmstudio.learners.svm.kernels.composed import Features
from svmstudio.learners.svm.kernels.expression import parse_kernel
from svmstudio.learners.svm.kernels.kernels import MAX_PARTS, Kernel
from svmstudio.learners.svm.kernels.terms import Term

_TERMS = Annotated[
    list[Annotated[str, msgspec.Meta(max_length=20_000)]],
    msgspec.Meta(min_length=1, max_length=MAX_PARTS),
]


def kernel_to_json(kernel: Kernel) -> dict[str, Any]:
    if isinstance(kernel, Features):
        return {"kind": kernel.name, "terms": [text for text, _ in kernel.terms]}
    node: dict[str, Any] = {"kind": kernel.name}
    for field in fields(kernel):
        value = getattr(kernel, field.name)
        node[field.name] = kernel_to_json(value) if isinstance(value, Kernel) else value
    return node


def kernel_from_json(root: Any) -> Kernel:
    """The errors' messages are clauses, to follow "is damaged:"."""
    kinds = {kind.name: kind for kind in composed.UNNAMED + free_forms.KINDS} | kernels.KERNELS
    parts = count(1)

    def build(node: Any) -> Kernel:
        if next(parts) > MAX_PARTS:
            raise SVMStudioError("the kernel has too many parts")
        kind = kinds.get(name := _value(node, "kind", str))
        if kind is None:
            raise SVMStudioError(f"this version has no kernel of the kind {name!r}")
        if kind is Features:
            return Features(tuple(map(_term, _value(node, "terms", _TERMS))))
        values = {
            field.name: _value(node, field.name, dict if field.type is Kernel else field.type)
            for field in fields(kind)
        }
        for key, value in values.items():
            values[key] = build(value) if isinstance(value, dict) else value
        return kind(**values)

    return build(root)


def _value(node: dict[str, Any], key: str, kind: Any) -> Any:
    try:
        return msgspec.convert(node.get(key), kind)
    except msgspec.ValidationError as error:
        raise SVMStudioError(f"the kernel's {key} is absent or wrong ({error})") from None


def _term(text: str) -> tuple[str, Term]:
    parsed = parse_kernel(f"features({text})")
    if not isinstance(parsed, Features) or len(parsed.terms) != 1:
        raise SVMStudioError("a feature is not one term")
    return parsed.terms[0]
