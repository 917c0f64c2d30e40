"""A kernel typed as an expression, or as the terms of a feature map."""

from PySide6.QtWidgets import QWidget

from svmstudio.gui.widgets.basic import TextField, column_layout, described, plain_label, set_tone
from svmstudio.learners.svm.kernels.expression import outline
from svmstudio.learners.svm.kernels.kernels import KERNELS
from svmstudio.learners.svm.kernels.tokens import ExpressionError
from svmstudio.learners.svm.learner import SVM, svm_of
from svmstudio.session.editor import Editor

_EXAMPLES = "Such as (1 + <x,z>)^2, rbf + 0.5*linear, or features: x1, x2, x1^2"
EXPRESSION_TIP = (
    "Write a formula in <x,z> and |x-z|, such as exp(-gamma*|x-z|^2): gamma, c and d get sliders. "
    f"Or combine {', '.join(KERNELS)}, "
    "as in rbf(gamma=2) + 0.5*linear. Or list features, such as x1, x2, x1^2, "
    "where x1 is the horizontal axis. Press Enter to apply."
)


def pointing_at(error: ExpressionError, reach: int = 12) -> str:
    """The text within `reach` characters of the fault, with a mark before it."""
    text, place = error.text, min(error.position, len(error.text))
    return f"{text[max(0, place - reach) : place]}▸{text[place : place + reach]}"


class ExpressionEditor(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown = ""
        self.field = described(TextField(), "Kernel expression", EXPRESSION_TIP)
        self.message = plain_label(_EXAMPLES, tone="muted", wrap=True)
        layout = column_layout(self, spacing=3)
        for widget in (plain_label("Kernel expression"), self.field, self.message):
            layout.addWidget(widget)
        self.field.editingFinished.connect(self._apply)

    def show_kernel(self, svm: SVM) -> bool:
        if svm.kernel != self._shown:
            self._shown = svm.kernel
            self.field.setText(svm.kernel)
            self.message.setText(_EXAMPLES)
            set_tone(self.message, "muted")
        return True

    def _apply(self) -> None:
        if not isinstance(self._editor.recipe.learner, SVM):  # The field is being hidden.
            return
        text = self.field.text()
        try:
            outline(text)
        except ExpressionError as error:
            self._point_at(error, text)
        else:
            self._shown = ""
            self._editor.edit_recipe({"kernel": text.strip()}, "change the kernel")
            self.show_kernel(svm_of(self._editor.recipe))

    def _point_at(self, error: ExpressionError, text: str) -> None:
        place = min(error.position, len(text))
        self.field.setCursorPosition(place)
        self.field.cursorForward(True, 1)
        # The selection goes with the focus, so the message marks the place too.
        self.message.setText(f"{pointing_at(error)}\n{error.reason}")
        set_tone(self.message, "error")
