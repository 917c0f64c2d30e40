"""The window's two themes for a web page."""

from dataclasses import fields

import numpy as np

from svmstudio.gui.widgets.theme import DARK, LIGHT, Theme

# How closely a picture's colours must follow the theme, where not all can.
_WEIGHTS = {"canvas": 30.0, "ink": 5.0, "class0": 3.0, "class1": 3.0}


def colours(theme: Theme) -> dict[str, str]:
    named = {field.name: getattr(theme, field.name) for field in fields(theme)}
    classes = {f"class{label}": colour for label, colour in enumerate(theme.classes)}
    return {name: value for name, value in named.items() if isinstance(value, str)} | classes


def theme_css() -> str:
    """A variable for each colour. They follow the system, unless the reader has chosen."""

    def variables(theme: Theme, scheme: str, pictures: str) -> str:
        lines = (f"--{name}: {value};" for name, value in colours(theme).items())
        return f"{{ color-scheme: {scheme}; --pictures: {pictures}; {' '.join(lines)} }}"

    light, dark = variables(LIGHT, "light", "none"), variables(DARK, "dark", "url(#darken)")
    return (
        f":root {light}\n:root[data-theme=dark] {dark}\n"
        f"@media (prefers-color-scheme: dark) {{ :root:not([data-theme=light]) {dark} }}\n"
    )


def darkening_matrix() -> str:
    """For `feColorMatrix`: the linear map that takes light colours closest to their dark ones."""
    names = [name for name in colours(LIGHT) if name not in ("control", "class5", "class6")]
    light, dark = (
        np.array([[*bytes.fromhex(colours(theme)[name][1:])] for name in names]) / 255
        for theme in (LIGHT, DARK)
    )
    weights = np.array([[_WEIGHTS.get(name, 1.0)] for name in names])
    terms = np.column_stack([light, np.zeros(len(light)), np.ones(len(light))])
    rows = np.linalg.lstsq(weights * terms, weights * dark)[0].T
    return " ".join(f"{value:z.4f}" for value in [*rows.ravel(), 0, 0, 0, 1, 0])
