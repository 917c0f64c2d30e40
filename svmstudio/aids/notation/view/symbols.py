"""What each symbol is called, what it means, and who writes it so."""

from dataclasses import dataclass, replace

from svmstudio.aids.notation.conversions import Symbol


@dataclass(frozen=True)
class Wording:
    """`title` and `meaning` are Markdown. `name` and `tip` are words that hold in any notation."""

    name: str
    title: str
    meaning: str
    tip: str


_SEARCH = "It is measured in the kernel's feature space. Type one to search for its cost."
GROUPS: dict[str, dict[Symbol, Wording]] = {
    "Slack": {
        "cost": Wording(
            "Cost",
            r"Cost\either{ $\cost$}{}",
            r"$\frac{1}{2} \|\w\|^2 + \cost \cdot \sum \mathrm{loss}$ · LIBSVM, scikit-learn, ESL",
            "The price of slack. Type inf for the hard margin.",
        ),
        "budget": Wording(
            "Slack budget",
            r"Slack budget\either{}{ $\budget$}",
            r"$\sum \slack_i \leq \budget$ · ISL",
            "The total slack allowed. A larger budget is a smaller cost, and 0 is the hard margin.",
        ),
        "nu": Wording(
            "Share ν",
            r"Share $\nu$",
            r"$\sum \alpha_i / (n \, \cost)$ · NuSVC",
            "At most this share of the points lie inside the margin, and at least this share are "
            "support vectors.",
        ),
        "lambda_sum": Wording(
            "λ beside the summed loss",
            r"$\lambda = 1/(2 \, \cost)$",
            r"$\sum \mathrm{loss} + \lambda \|\w\|^2$ · ISL; ESL's is twice this",
            "The penalty beside the summed loss. ESL halves the penalty, so its λ is 1/cost.",
        ),
        "lambda_mean": Wording(
            "λ beside the mean loss",
            r"$\lambda = 1/(2n \, \cost)$",
            r"$\text{mean loss} + \lambda \|\w\|^2$ · learning theory",
            "The penalty beside the mean loss, where n counts the training rows by their weights. "
            "The alpha of scikit-learn's SGDClassifier is twice this.",
        ),
    },
    "Kernel": {
        "gamma": Wording(
            "γ",
            r"$\gamma$",
            r"$\exp({-\gamma} r^2)$ · LIBSVM, ISL, ESL",
            "The kernel's scale. A larger γ lets the boundary bend more sharply.",
        ),
        "sigma": Wording(
            "σ",
            r"$\sigma = 1/\sqrt{2 \gamma}$",
            r"$\exp({-r^2}/(2 \sigma^2))$ · statistics",
            "γ as a length, in the units of the scaled columns. r is the distance of two points.",
        ),
        "sigma_plain": Wording(
            "σ without the 2",
            r"$\sigma = 1/\sqrt{\gamma}$",
            r"$\exp({-r^2}/\sigma^2)$ · some notes",
            "The same length without the 2. r is the distance of two points.",
        ),
    },
    "Margin": {
        "width": Wording(
            "Full width", r"$2/\|\w\|$", "full width, as in Result", f"From f = −1 to 1. {_SEARCH}"
        ),
        "half_width": Wording(
            "Half-width", r"$\margin = 1/\|\w\|$", "half-width", f"From f = 0 to 1. {_SEARCH}"
        ),
        "norm": Wording(
            "Slope of f", r"$\|\w\|$", "slope of $f$", f"The normal vector's length. {_SEARCH}"
        ),
    },
}
NOT_GAUSSIAN: dict[Symbol, Wording] = {
    "gamma": replace(GROUPS["Kernel"]["gamma"], meaning="the factor inside the kernel"),
    "sigma": replace(
        GROUPS["Kernel"]["sigma"],
        title=r"$\sigma = 1/\gamma$",
        meaning=r"$K$ depends on $r/\sigma$",
    ),
}
