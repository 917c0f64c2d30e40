"""Saving and opening model files. They are JSON, so opening one runs no code."""

from pathlib import Path
from types import ModuleType

import msgspec

from svmstudio.core.errors import SVMStudioError, cannot_read, require
from svmstudio.core.phrases import reason_of
from svmstudio.data.prepare import CategoryInput, NumberInput, Preparation
from svmstudio.data.prepare_stored import StoredPreparation
from svmstudio.data.table.question import Question
from svmstudio.learners.learner import Status
from svmstudio.storage.atomic import write_atomically
from svmstudio.storage.model import form_file, schema, stored_inputs
from svmstudio.storage.model.saved import SavedModel
from svmstudio.storage.recipes import plain_recipe, recipe_of

MAX_BYTES = 1_000_000_000
VERSION = 2
_KEYS_IN_ORDER = (
    "format", "version", "status", "label", "classes", "threshold", "kernel", "form", "recipe",
    "reading", "columns", "machines", "vectors", "learnt", "positive", "question",
    "resolutions",
)  # fmt: skip


def save_model(saved: SavedModel, path: str | Path) -> None:
    content = encode_model(saved)
    # Never write what could not be opened.
    if len(content) > MAX_BYTES:
        raise SVMStudioError(f"The model is too large to save: over {MAX_BYTES / 1e9:g} GB.")
    decode_model(content, "The model to be saved")
    write_atomically(path, content)


def open_model(path: str | Path) -> SavedModel:
    """Raises SVMStudioError for a file that is absent, damaged, of another kind or too new."""
    try:
        with Path(path).open("rb") as file:
            pieces = [file.read(1 << 20)]
            while pieces[-1] and len(pieces) << 20 <= MAX_BYTES:
                pieces.append(file.read(1 << 20))
    except OSError as error:
        raise cannot_read(path, error) from None
    if pieces[-1]:
        raise SVMStudioError(
            f"{str(path)!r} is too large for a model: over {MAX_BYTES / 1e9:g} GB."
        )
    return decode_model(b"".join(pieces), repr(str(path)))


def encode_model(saved: SavedModel) -> bytes:
    """A line for each key, column, machine, vector and array. Numbers keep every bit."""
    values = _part(saved.is_svm).encode(saved.model) | msgspec.structs.asdict(_file_of(saved))
    if saved.question == Question():
        del values["question"]
    lines = []
    for key in filter(values.__contains__, _KEYS_IN_ORDER):
        try:
            if key == "columns":
                values[key] = schema.lines(map(msgspec.json.encode, values[key]))
            lines.append(b' "%s": %s' % (key.encode(), msgspec.json.encode(values[key])))
        except UnicodeError:
            raise SVMStudioError(f"The model's {key} holds text that is not Unicode.") from None
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def decode_model(content: bytes, name: str = "The file") -> SavedModel:
    content = content.removeprefix(b"\xef\xbb\xbf")  # Some editors add it.
    try:
        header = msgspec.json.decode(content, type=schema.Header)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if schema.FORMAT.encode() in content[:200]:
            raise _damaged(name, error) from None
        header = schema.Header()
    if header.format != schema.FORMAT:
        raise SVMStudioError(
            f"{name} is not an SVM Studio model. Make one with: svmstudio fit DATA -o MODEL"
        )
    if header.version > VERSION:
        raise SVMStudioError(
            f"{name} is from a newer version of SVM Studio: its format is {header.version}, and "
            f"this version reads up to {VERSION}. Update SVM Studio to open it."
        )
    try:
        return _rebuild(content)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> SVMStudioError:
    reason = "it is nested too deeply" if isinstance(error, RecursionError) else reason_of(error)
    return SVMStudioError(f"{name} is damaged: {reason}.")


def _version(saved: SavedModel) -> int:
    """The lowest that holds the model, so that as many releases as possible open it."""
    if saved.recipe.select or isinstance(saved.model.preparation, StoredPreparation):
        return VERSION
    return VERSION if saved.question.changes_classes else saved.recipe.learner.file_version


def _part(is_svm: bool) -> ModuleType:
    """What encodes and decodes the Predictor."""
    if is_svm:
        from svmstudio.storage.model import svm_file  # The solver stays off the start-up path.

        return svm_file
    return form_file


def _rebuild(content: bytes) -> SavedModel:
    file = msgspec.json.decode(content, type=schema.ModelFile)
    require(file.version >= 1, "it has no valid version")
    require(len(set(file.classes)) == len(file.classes), "a class is listed twice")
    require("\0" not in "".join(file.classes), "a class has a NUL in its name")
    require(len(file.classes) == 2 or not file.threshold, "only two classes can have a threshold")
    require(file.positive in (None, *file.classes), "its positive class is none of its classes")
    recipe = recipe_of(file.recipe | {"threshold": file.threshold})
    is_svm = recipe.learner.name == "svm"
    require(is_svm or file.version > 1, "its version is not that of its classifier")
    require(file.question.cuts != "median", "its cuts are not numbers")
    preparation = _preparation(file.columns)
    require(is_svm or preparation.width, "only an SVM takes sparse rows or a kernel")
    model = _part(is_svm).decode(content, file, recipe, preparation)
    return SavedModel(
        model, recipe, file.label, Status(file.status), file.reading, file.positive, file.question
    )


def _file_of(saved: SavedModel) -> schema.ModelFile:
    model = saved.model
    return schema.ModelFile(
        format=schema.FORMAT,
        version=_version(saved),
        status=saved.status.value,  # type: ignore[arg-type]  # Only these have a model.
        label=saved.label_name,
        classes=list(map(str, model.classes)),
        threshold=float(model.threshold),
        recipe={k: v for k, v in plain_recipe(saved.recipe).items() if k != "threshold"},
        reading=saved.reading,
        columns=_columns_of(model.preparation),
        positive=saved.positive,
        question=saved.question,
    )


def _columns_of(preparation: Preparation) -> list[schema.Input]:
    if isinstance(preparation, StoredPreparation):
        return [stored_inputs.column_of(preparation)]
    return list(map(_column_of, preparation.inputs))


def _column_of(used: NumberInput | CategoryInput) -> schema.Number | schema.Category:
    if isinstance(used, CategoryInput):
        pooled = bool(used.pooled)
        return schema.Category(used.name, list(used.levels), pooled, pooled and used.any_spelling)
    return schema.Number(used.name, float(used.fill), float(used.offset), float(used.scale))


def _preparation(columns: list[schema.Input]) -> Preparation:
    require(len({column.name for column in columns}) == len(columns), "a column is listed twice")
    inputs: list[NumberInput | CategoryInput] = []
    position = 0
    for each in columns:
        if isinstance(each, schema.Sparse | schema.Kernel):
            require(len(columns) == 1, "sparse rows or a kernel must be its only column")
            return stored_inputs.preparation_of(each)
        if isinstance(each, schema.Number):
            inputs.append(NumberInput(each.name, position, each.fill, each.offset, each.scale))
            position += 1
        else:
            require(len(set(each.levels)) == len(each.levels), "a category is listed twice")
            # The first models may have pooled a level's rare spellings, and must go on doing so.
            any_spelling = each.any_spelling or not each.pooled
            levels = tuple(each.levels)
            inputs.append(CategoryInput(each.name, position, levels, each.pooled, any_spelling))
            position += len(each.levels) + each.pooled
    return Preparation(tuple(inputs))
