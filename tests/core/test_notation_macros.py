from svmstudio.core.notation import plain, tex, use


def test_one_text_reads_in_either_notation():
    text = r"½‖\w‖² + \cost·Σ\slackᵢ, with \b free and \margin = 1/‖\w‖, or Σ\slack ≤ \budget"
    assert plain(text) == "½‖w‖² + C·Σξᵢ, with b free and m = 1/‖w‖, or Σξ ≤ budget"
    use("isl")
    assert plain(text) == "½‖β‖² + cost·Σεᵢ, with β₀ free and M = 1/‖β‖, or Σε ≤ C"


def test_other_commands_of_tex_are_left_alone():
    assert tex(r"\bar\w \beta \wedge \b^2") == r"\bar{\mathbf{w}} \beta \wedge {b}^2"


def test_either_chooses_a_passage_which_may_hold_braces_and_macros():
    text = r"\either{$\frac{1}{\|\w\|}$}{the margin \margin}."
    assert plain(text) == r"$\frac{1}{\|w\|}$."
    use("isl")
    assert plain(text) == "the margin M."
