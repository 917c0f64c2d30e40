import pytest

from svmstudio.core.errors import SVMStudioError
from svmstudio.session.lessons.demo import Action, read_demo


def test_actions_are_read():
    demo = "drag selected (1, −2)(3e1,4) in The (big) chart ;press Swap  sides; type 8 into λ;"
    assert read_demo(demo) == (
        Action("drag", "The (big) chart", ((1, -2), (30, 4)), from_selected=True),
        Action("press", "Swap sides"),
        Action("type", "λ", text="8"),
    )
    assert read_demo(" none ") == ()


@pytest.mark.parametrize("demo", ["drag", "fly (1, 2)", "click (1, nan)", "press a;" * 21])
def test_anything_else_is_refused(demo):
    with pytest.raises(SVMStudioError, match="demo"):
        read_demo(demo)
