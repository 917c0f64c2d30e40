"""The ONNX export, run by ONNX Runtime before it is written."""

from pathlib import Path

import numpy as np

from svmstudio.core.phrases import quote
from svmstudio.data.prepare import CategoryInput
from svmstudio.storage.exports.exported import Exported, missing_packages, remarks_on_dates
from svmstudio.storage.exports.forms.limits import why_not_plain
from svmstudio.storage.exports.roundtrip_check import RoundtripCheck
from svmstudio.storage.exports.training_file import remarks_for_pandas, remarks_on_categories
from svmstudio.storage.model.saved import SavedModel


def why_not(saved: SavedModel) -> str | None:
    own = None if saved.is_svm else why_not_plain(saved.model)
    return own or missing_packages("ONNX", "onnx", "onnxruntime")


def build(roundtrip: RoundtripCheck, path: Path) -> Exported:
    import onnx
    import onnxruntime

    from svmstudio.storage.exports.onnx_model import input_names, model_of

    saved = roundtrip.saved
    names = input_names(saved)
    content = model_of(saved, names).SerializeToString()
    onnx.checker.check_model(content)
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    values, remarks = [roundtrip.table()], []
    if saved.has_categories:
        values = [
            np.array([[cell or ""] for cell in cells], object)
            if isinstance(used, CategoryInput)
            else cells[:, None]
            for used, cells in zip(saved.inputs, roundtrip.cells(), strict=True)
        ]
        remarks.append("Each column is an input of shape (rows, 1). A missing category is ''.")
        remarks += [
            f"The input for {quote(used.name)} is named {quote(name)}."
            for used, name in zip(saved.inputs, names, strict=True)
            if name != used.name
        ]
    runs = [
        session.run(None, {n: v[part] for n, v in zip(names, values, strict=True)})
        for part in roundtrip.parts()
    ]
    labels, scores, *chances = map(np.concatenate, zip(*runs, strict=True))
    remarks += [*remarks_on_dates(saved), *remarks_for_pandas(saved.reading)]
    remarks += remarks_on_categories(saved, takes_nan=False)
    verdict = roundtrip.verdict(labels.tolist(), scores, chances=next(iter(chances), None))
    return Exported({path: content}, verdict, tuple(remarks))
