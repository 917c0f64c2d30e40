"""The form on which each guess about how a file is written can be changed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QLineEdit, QSpinBox, QWidget

from svmstudio.data.read.cells import missing
from svmstudio.data.read.options import WHITESPACE, ReadOptions
from svmstudio.gui.widgets.basic import Choice, described, form_layout, push_button
from svmstudio.session.files.opening import Preview, Previewing

_FORMATS = {
    "delimited": "Delimited text",
    "excel": "Workbook",
    "parquet": "Parquet",
    "arff": "ARFF",
    "libsvm": "LIBSVM",
}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", WHITESPACE: "Spaces", "|": "|"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift_jis", "gb18030")
_MARKS = {".": "Point: 1.5", ",": "Comma: 1,5"}
_HEADERS = {True: "Column names", False: "Data"}
_DATE_ORDERS = {True: "Day first", False: "Month first"}


class OpenChoice(QComboBox):
    """A drop-down that also takes what is typed."""

    def __init__(self, on_choice: Callable[[str], None]) -> None:
        super().__init__()
        self._on_choice = on_choice
        self._titles: dict[str, str] = {}
        self._shown = ""
        self._field = QLineEdit()
        self.setLineEdit(self._field)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(QCompleter(self))  # One that is empty, so that typing stays as typed.
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(self._choose)
        self._field.editingFinished.connect(self._choose)

    def offer(self, titles: dict[str, str], current: str | None) -> None:
        self._titles, self._shown = titles, titles.get(current or "", current or "")
        self.clear()
        self.addItems(list(titles.values()))
        self.setCurrentIndex(self.findText(self._shown))
        self.setEditText(self._shown)

    def _choose(self) -> None:
        if (text := self.currentText()) and text != self._shown:
            self._shown = text
            self._on_choice(next((v for v, title in self._titles.items() if title == text), text))


class Spellings(QLineEdit):
    """A list of words, with commas between them."""

    def __init__(self, on_change: Callable[[tuple[str, ...]], None]) -> None:
        super().__init__()
        self._on_change = on_change
        self.editingFinished.connect(self._finish)

    def show_spellings(self, spellings: Iterable[str]) -> None:
        if not self.isModified():
            self.setText(", ".join(spellings))
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._on_change(tuple(filter(None, map(str.strip, self.text().split(",")))))


class OptionsForm(QWidget):
    def __init__(self, opening: Previewing) -> None:
        super().__init__()
        self._opening = opening
        self._among_text: tuple[str, ...] = ()

        def setter(name: str) -> Callable[[object], None]:
            return partial(self._set, name)

        self.format, self.header = Choice(setter("format")), Choice(setter("header"))
        self.decimal, self.day_first = Choice(setter("decimal")), Choice(setter("day_first"))
        self.encoding, self.sheet = OpenChoice(setter("encoding")), OpenChoice(setter("sheet"))
        self.separator = OpenChoice(setter("separator"))
        self.skip_lines = QSpinBox(maximum=1_000_000)
        self.skip_lines.setKeyboardTracking(False)
        self.skip_lines.valueChanged.connect(setter("skip_lines"))
        self.missing = Spellings(setter("missing"))
        self.text_missing = Spellings(setter("text_missing"))
        self.na_missing = described(
            QCheckBox("NA among text is missing"),
            "NA among text is missing",
            "Untick this if NA is a value, such as North America.",
        )
        self.na_missing.clicked.connect(self._set_na_missing)
        self.guess = push_button("Guess again", "Forget your changes.", opening.guess_again)
        self._form = form_layout(self)
        listed = "Commas go between them. An empty cell is always missing."
        for widget, name, tip in (
            (self.format, "Format", "The kind of file, judged by its content."),
            (self.sheet, "Sheet", "The workbook's sheet, by name or by number."),
            (self.encoding, "Encoding", "Change it if accents look wrong. Any name can be typed."),
            (self.separator, "Separator", "What parts the cells. Any character can be typed."),
            (self.skip_lines, "Skip lines", "How many lines stand above the table."),
            (self.header, "First row", "Whether the table begins with its columns' names."),
            (self.decimal, "Decimal mark", "What stands before a number's fraction."),
            (self.day_first, "Dates", "Whether 01/02/2024 is in February or in January."),
            (self.missing, "Missing number", f"Spellings of no value among numbers. {listed}"),
            (self.text_missing, "Missing text", f"Spellings of no value among text. {listed}"),
        ):
            self._form.addRow(name, described(widget, name, tip))
        self._form.addRow(self.na_missing)
        self._form.addRow(self.guess)

    def show_preview(self, preview: Preview) -> None:
        table, options = preview.table, _in_force(preview)
        self.format.offer(_FORMATS.items(), options.format)
        self.sheet.offer({name: name for name in (table.sheets if table else ())}, options.sheet)
        self.encoding.offer({name: name for name in _ENCODINGS}, options.encoding)
        self.separator.offer(_SEPARATORS, options.separator)
        self.header.offer(_HEADERS.items(), options.header)
        self.decimal.offer(_MARKS.items(), options.decimal)
        self.day_first.offer(_DATE_ORDERS.items(), options.day_first)
        with QSignalBlocker(self.skip_lines):
            self.skip_lines.setValue(options.skip_lines or 0)
        numbers, text = options.missing, options.text_missing
        self._among_text = missing.AMONG_TEXT if text is None else text
        self.missing.show_spellings(missing.AMONG_NUMBERS if numbers is None else numbers)
        self.text_missing.show_spellings(self._among_text)
        self.na_missing.setChecked("na" in missing.folded(self._among_text))
        self.guess.setEnabled(preview.asked != ReadOptions())
        is_file = not isinstance(preview.origin, str)
        has_layout = options.format in ("delimited", "excel", None)
        for widget, applies in (
            (self.sheet, is_file and options.format in ("excel", None)),
            (self.encoding, is_file and options.format not in ("excel", "parquet")),
            (self.separator, options.format in ("delimited", None)),
            (self.skip_lines, has_layout),
            (self.header, has_layout),
            (self.decimal, options.format != "parquet"),
            (self.day_first, options.day_first is not None),
        ):
            self._form.setRowVisible(widget, applies)

    def _set(self, name: str, value: object) -> None:
        self._opening.revise(**{name: value})

    def _set_na_missing(self, is_missing: bool) -> None:
        others = tuple(text for text in self._among_text if text.casefold() != "na")
        self._set("text_missing", ("NA", *others) if is_missing else others)


def _in_force(preview: Preview) -> ReadOptions:
    """The user's choices, and for the rest the guesses of the last reading that succeeded."""
    if preview.table is None:
        return preview.asked
    chosen = {name: value for name, value in vars(preview.asked).items() if value is not None}
    return replace(preview.table.options, **chosen)
