"""Small files of every shape, for the random run to open."""

import numpy as np
import pandas as pd


def write_tables(folder, rng):
    count = 60
    labels = np.arange(count) % 3
    a, b = (rng.normal(labels * step, 1).round(3) for step in (1.5, -1))
    mixed = pd.DataFrame(
        {
            "a": a,
            "kind": rng.choice(["north", "<b>süd", ""], count),
            "b": np.where(np.arange(count) % 9, b, np.nan),
            "big": (a * b * 1e3).round(),
            "class": np.array([*"xyz"])[labels],
        }
    )
    days = pd.date_range("2020-01-01", periods=count, freq="20D").date
    dated = mixed.drop(columns="class").assign(day=days, sold=np.where(labels, "no", "yes"))
    mixed.to_csv(folder / "mixed.csv", sep=";", index=False)
    dated.to_csv(folder / "dated.csv", index=False)
    dated.to_parquet(folder / "dated.parquet")
    lines = {
        "two.csv": ["a,b,y", *(f"{p},{q},{y % 2}" for p, q, y in zip(a, b, labels, strict=True))],
        "line.csv": ["t,y", *(f"{1.7e9 + i},{'yes' if i > 11 else 'no'}" for i in range(20))],
        "wide.svm": [f"{i % 2} {1 + i % 2}:{a[i]} {50_000 * (i + 1)}:1" for i in range(30)],
        "empty.csv": [],
        "damaged.svmstudio": ["PK"],
    }
    for name, each in lines.items():
        (folder / name).write_text("\n".join(each), encoding="utf-8")
