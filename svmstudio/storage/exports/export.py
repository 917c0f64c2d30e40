"""The one way to export: build, load back, compare, write."""

from dataclasses import dataclass
from pathlib import Path

from svmstudio.core.errors import SVMStudioError
from svmstudio.core.tasks import Task
from svmstudio.data.prepare_stored import holding_of
from svmstudio.data.table.dataset import Dataset
from svmstudio.storage.atomic import require_writable, write_together
from svmstudio.storage.exports.exported import Exported
from svmstudio.storage.exports.formats import writer
from svmstudio.storage.exports.roundtrip_check import RoundtripCheck
from svmstudio.storage.model.saved import SavedModel


@dataclass(frozen=True)
class Receipt:
    """The files written, how the export compared with the model, and what else to know."""

    paths: tuple[Path, ...]
    verdict: str
    remarks: tuple[str, ...]


def why_not(name: str, saved: SavedModel) -> str | None:
    """The reason that a format cannot hold a model, or None."""
    if holding_of(saved.model.preparation) != "columns" and name != "libsvm":
        return "Only LIBSVM's format holds a model of sparse rows or of a precomputed kernel."
    reason: str | None = writer(name).why_not(saved)
    return reason


def export(
    name: str,
    saved: SavedModel,
    path: str | Path,
    rows: Dataset | None = None,
    task: Task | None = None,
    inputs: tuple[Path, ...] = (),
) -> Receipt:
    """Checked on `rows`, or else on rows made from the model. `inputs` are never overwritten.

    Raises SVMStudioError, and writes nothing, if the format cannot hold the model or differs.
    """
    task, path, chosen = task or Task(), Path(path), writer(name)
    if reason := why_not(name, saved):
        raise SVMStudioError(reason)
    require_writable(path, inputs)
    if holding_of(saved.model.preparation) == "columns":
        roundtrip = RoundtripCheck.of(saved, rows, task)
        task.report(0.2)
        exported: Exported = chosen.build(roundtrip, path)
    else:
        exported = chosen.build_stored(saved, path, task)
    task.report(0.9)
    for each in exported.files:
        require_writable(each, inputs)
    write_together(exported.files, as_one=True)
    remarks = [*(notice.message for notice in saved.notices), *exported.remarks]
    return Receipt(tuple(exported.files), exported.verdict, tuple(remarks))
