"""Colours, light and dark."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from svmstudio.resources import RESOURCES


@dataclass(frozen=True)
class Theme:
    panel: str
    canvas: str
    control: str
    rule: str
    ink: str
    muted: str
    accent: str
    good: str
    warning: str
    error: str
    violet: str  # for lines that must not be taken for a class's
    classes: tuple[str, ...]  # the Okabe-Ito palette
    scale: float = 1.0  # of type, lines and markers; above 1 in a presentation

    def font(self) -> QFont:
        """For text that no widget lends its font to, such as a chart's."""
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * self.scale)
        return font

    def class_colour(self, label: int) -> str:
        return self.muted if label < 0 else self.classes[label % len(self.classes)]


LIGHT = Theme(
    panel="#f3f4f6",
    canvas="#ffffff",
    control="#ffffff",
    rule="#d3d7de",
    ink="#1b1f27",
    muted="#5b6472",
    accent="#0072b2",
    good="#00784f",
    warning="#a35f00",
    error="#c22f1b",
    violet="#7a35c2",
    classes=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7"),
        *("#d55e00", "#56b4e9", "#f0e442", "#555555"),
    ),
)
DARK = Theme(
    panel="#22262e",
    canvas="#15181d",
    control="#30353f",
    rule="#414855",
    ink="#eceff4",
    muted="#a3acba",
    accent="#56b4e9",
    good="#4fd1a1",
    warning="#f0b849",
    error="#ff8573",
    violet="#c79bff",
    classes=(
        *("#56b4e9", "#e69f00", "#009e73", "#cc79a7"),
        *("#d55e00", "#0072b2", "#f0e442", "#bbbbbb"),
    ),
)
THEMES: dict[str | None, Theme] = {"light": LIGHT, "dark": DARK}


class Appearance(QObject):
    """The theme in force: the one chosen, or else the system's."""

    def __init__(self, parent: QObject, chosen: Theme | None = None) -> None:
        super().__init__(parent)
        self._chosen = chosen
        self._scale = 1.0
        self._listeners: list[Callable[[Theme], None]] = []
        self.theme = LIGHT
        if QApplication.style().name() != "fusion":
            QApplication.setStyle("fusion")  # the one style that obeys a palette everywhere
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def watch(self, listener: Callable[[Theme], None]) -> None:
        """Call `listener` now, and again when the theme changes."""
        self._listeners.append(listener)
        listener(self.theme)

    def choose(self, theme: Theme | None) -> None:
        self._chosen = theme
        self._apply()

    def magnify(self, scale: float) -> None:
        self._scale = scale
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = self._chosen or (DARK if system_is_dark else LIGHT)
        self.theme = theme if self._scale == 1 else replace(theme, scale=self._scale)
        QApplication.setPalette(_palette(self.theme))
        for listener in self._listeners:
            listener(self.theme)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.control), QColor(theme.panel))
    for colour, roles in (
        (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.canvas, (role.Base, role.HighlightedText, role.ToolTipBase)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(theme.muted)
    faded.setAlpha(130)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


def style_sheet(theme: Theme) -> str:
    accent = QColor(theme.accent)
    wash = f"rgba({accent.red()}, {accent.green()}, {accent.blue()}, 45)"
    tones = {
        "muted": theme.muted,
        "info": theme.accent,
        "good": theme.good,
        "warning": theme.warning,
        "error": theme.error,
    }
    by_tone = "".join(
        f'QLabel[tone="{tone}"] {{ color: {colour}; }}'
        f'QFrame#card[tone="{tone}"] {{ border-left: 3px solid {colour}; }}'
        for tone, colour in tones.items()
    )
    size = QApplication.font().pointSizeF() * theme.scale
    box, tick = round(12 * theme.scale), (RESOURCES / "icons" / "tick.svg").as_posix()
    groove, knob = 2 * round(2 * theme.scale), 2 * round(8 * theme.scale)
    return f"""
        QWidget {{ font-size: {size:.4g}pt; }}
        QLabel[heading="true"] {{ font-size: {1.1 * size:.4g}pt; }}
        QWidget#buttons QToolButton {{ border-color: {theme.rule}; background: {theme.control}; }}
        QWidget#buttons QToolButton:checked {{ background: {wash}; }}
        QWidget#buttons QToolButton:hover, QWidget#buttons QToolButton:focus {{
            border-color: {theme.accent}; }}
        QWidget#buttons QToolButton:disabled {{ color: {theme.muted}; background: none; }}
        QToolBar {{ background: {theme.panel}; border: none; spacing: 2px; padding: 3px 6px;
                    border-bottom: 1px solid {theme.rule}; }}
        QToolBar QToolButton:disabled {{ color: {theme.muted}; }}
        QToolBar::separator {{ background: {theme.rule}; width: 1px; margin: 5px 6px; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px;
                       color: {theme.ink}; }}
        QToolButton:hover {{ border-color: {theme.rule}; }}
        QToolButton:focus {{ border-color: {theme.accent}; }}
        QWidget#views {{ border-right: 1px solid {theme.rule}; }}
        QToolBar QToolButton:checked, QWidget#views QToolButton:checked {{ background: {wash}; }}
        QWidget#tabs {{ border-bottom: 1px solid {theme.rule}; }}
        QWidget#tabs QToolButton, QTabBar::tab {{ color: {theme.muted}; border: none;
            border-radius: 0; border-bottom: 2px solid transparent; padding: 5px 9px 3px; }}
        QTabBar::tab {{ padding: 2px 7px 3px; }}
        QWidget#tabs QToolButton:hover, QTabBar::tab:hover {{ color: {theme.ink}; }}
        QWidget#tabs QToolButton:focus, QTabBar::tab:focus {{ background: {wash}; }}
        QWidget#tabs QToolButton:checked, QTabBar::tab:selected {{ color: {theme.ink};
            border-bottom-color: {theme.accent}; }}
        QTableView {{ gridline-color: {theme.panel}; selection-background-color: {wash};
                      selection-color: {theme.ink}; }}
        QHeaderView {{ background: {theme.panel}; }}
        QHeaderView::section, QTableCornerButton::section {{ background: {theme.panel};
            border: none; padding: 3px; }}
        QHeaderView::section:horizontal {{ border-bottom: 1px solid {theme.rule}; }}
        QToolButton::menu-indicator {{ image: none; }}
        QStatusBar {{ border-top: 1px solid {theme.rule}; }}
        QStatusBar::item {{ border: none; }}
        QSplitter::handle {{ background: {theme.rule}; }}
        QScrollBar {{ background: {theme.panel}; }}
        QScrollBar:vertical {{ width: 8px; }}
        QScrollBar:horizontal {{ height: 8px; }}
        QScrollBar::handle {{ background: {theme.rule}; border-radius: 4px; }}
        QScrollBar::handle:vertical {{ min-height: 24px; }}
        QScrollBar::handle:horizontal {{ min-width: 24px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; width: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QCheckBox::indicator {{ width: {box}px; height: {box}px; border-radius: 3px;
                                border: 1px solid {theme.muted}; background: {theme.control}; }}
        QCheckBox::indicator:checked {{ image: url("{tick}"); background: {LIGHT.accent};
                                        border-color: {theme.accent}; }}
        QCheckBox::indicator:focus {{ border-color: {theme.ink}; }}
        QCheckBox::indicator:disabled {{ background: {theme.rule}; border-color: {theme.rule}; }}
        QProgressBar {{ border: none; border-radius: 3px; max-height: 6px;
                        background: {theme.rule}; }}
        QProgressBar::chunk {{ border-radius: 3px; background: {theme.accent}; }}
        QSlider {{ min-height: {knob + 4}px; }}
        QSlider::groove {{ height: {groove}px; border-radius: 2px; background: {theme.rule}; }}
        QSlider::sub-page {{ border-radius: 2px; background: {theme.accent}; }}
        QSlider::handle {{ width: {knob - 4}px; margin: {(groove - knob) // 2}px 0;
                           border-radius: {knob // 2}px;
                           background: {theme.control}; border: 2px solid {theme.accent}; }}
        QSlider::handle:focus, QSlider::handle:pressed {{ background: {theme.accent}; }}
        QFrame#card {{ background: {theme.control}; border: 1px solid {theme.rule};
                       border-radius: 4px; }}
        QLabel#banner {{ background: {theme.control}; color: {theme.ink}; padding: 7px 14px;
                         border: 1px solid {theme.rule}; border-radius: 6px; }}
        {by_tone}
    """
