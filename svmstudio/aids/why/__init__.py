"""The Why page: what each column adds to a row's score, and to those of all rows."""

from svmstudio.aids.why.settings import WhyChoices
from svmstudio.session.aids.declaration import PageAid

AID = PageAid(
    title="Why",
    place=0,
    tip="See what each column adds to a row's score.",
    keys="Ctrl+J",
    views={
        "row": ("One row", "Why the selected row has its score.", "view.one_row:RowView"),
        "rows": ("All rows", "Every row's contributions, by column.", "view.all_rows:RowsView"),
        "column": ("One column", "How the score follows a column.", "view.one_column:ColumnView"),
    },
    settings=WhyChoices,
)
