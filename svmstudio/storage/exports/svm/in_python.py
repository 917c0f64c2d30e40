"""An SVM in the exported Python file. A model gets only the functions that it uses."""

import re
from collections.abc import Iterable

from svmstudio.learners.svm.kernels import composed, kernels, program, terms
from svmstudio.learners.svm.kernels.kernels import Kernel
from svmstudio.learners.svm.model import SVMModel
from svmstudio.storage.exports.python_parts import numbers

_INDENT = " " * 8
_OPERATIONS = {
    program.ADD: "({0} + {1})",
    program.MULTIPLY: "{0} * {1}",
    program.AFFINE: "({1!r} * {0} + {2!r})",
    program.POWER: "({0}) ** {1!r}",
    program.EXP: "np.exp({1!r} * {0})",
    program.SQRT: "np.sqrt({0})",
    program.TANH: "np.tanh({0})",
    program.LOG: "np.log({0})",
    program.SPLINE: "thin_plate({1!r}**2 * {0})",
}

_DECIDE = '''
def decide(x):
    """f of each machine, as (rows, machines)."""
    f, shared = np.empty((len(MACHINES), len(x))), None
    for values, machine in zip(f, MACHINES):
        origin = machine.get("origin", 0.0)  # Centring keeps large values from cancelling.
        if "normal" in machine:
            sums = (features(x) - origin) @ machine["normal"]
        elif "origin" in machine:
            vectors = VECTORS[machine["support"]] - origin
            sums = kernel(x - origin, vectors) @ machine["coefficients"]
        else:
            shared = kernel(x, VECTORS).T.copy() if shared is None else shared
            sums = machine["coefficients"] @ shared[machine["support"]]
        values[:] = sums + machine["bias"]
    f = f.T
    f[np.abs(f) <= [machine["resolution"] for machine in MACHINES]] = 0  # too small to have a sign
    return f
'''

_PROBABILITIES = '''
def probabilities(f):
    """(rows, classes), by Platt's sigmoids and the coupling of Wu, Lin and Weng (2004)."""
    slope, shift = np.array([machine["sigmoid"] for machine in MACHINES]).T
    p = np.exp(-np.logaddexp(0.0, slope * f + shift))
    if len(CLASSES) == 2:
        return np.hstack([1 - p, p])
    p = np.clip(p, 1e-12, 1 - 1e-12)
    if MACHINES[0]["negative"] is not None:
        count = len(CLASSES)
        beats = np.zeros((len(p), count, count))
        negatives, positives = np.triu_indices(count, 1)
        beats[:, positives, negatives], beats[:, negatives, positives] = p, 1 - p
        system = 1 - beats * beats.transpose(0, 2, 1)
        system[:, range(count), range(count)] += np.square(beats).sum(axis=1)
        p = np.maximum(np.linalg.solve(system, np.ones((len(p), count, 1)))[..., 0], 0.0)
    return p / p.sum(axis=1, keepdims=True)
'''

# In an order in which each needs only later ones.
_HELPERS = {
    "thin_plate": """
def thin_plate(squared):
    return 0.5 * squared * np.log(np.where(squared > 0, squared, 1.0))
""",
    "squared_distances": """
def squared_distances(x, z):
    if x.shape[1] < len(x):  # Looping over the shorter side keeps memory small and time short.
        return sum(np.square(a[:, None] - b) for a, b in zip(x.T, z.T))
    return np.array([np.square(z - row).sum(axis=1) for row in x])
""",
    "inner": """
def inner(mapping, x, z):
    return mapping(x) @ mapping(z).T
""",
    "terms": """
def terms(x, *values):
    return np.column_stack([np.broadcast_to(value, len(x)) for value in values])
""",
    "outer": """
def outer(left, right):
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
""",
    "all_powers": """
def all_powers(x, degree):
    return monomials(scaled(x, 1.0, 1.0), degree)[0][:, :-1]
""",
    "power": '''
def power(x, degree):
    """The features of the kernel (x . z) ** degree, by the multinomial theorem."""
    products, lists = monomials(x, degree)
    repeats = [math.prod(math.factorial(each.count(i)) for i in set(each)) for each in lists]
    return products * np.sqrt([math.factorial(degree) / each for each in repeats])
''',
    "monomials": """
def monomials(x, degree):
    lists = list(itertools.combinations_with_replacement(range(x.shape[1]), degree))
    return x[:, np.array(lists)].prod(axis=2), lists
""",
    "scaled": """
def scaled(x, factor, offset):
    x = math.sqrt(factor) * x
    return np.hstack([x, np.full((len(x), 1), math.sqrt(offset))]) if offset > 0 else x
""",
}


def parts(model: SVMModel) -> tuple[list[str], str, int]:
    """The functions, the learnt numbers, and the most numbers in one array for each row."""
    functions = []
    if any(machine.normal is None for machine in model.machines):
        functions.append(f"def kernel(x, z):\n    return {_kernel(model.kernel)}")
    if any(machine.normal is not None for machine in model.machines):
        functions.append(f"def features(x):\n    return {_features(model.kernel)}")
    for name, text in _HELPERS.items():
        if re.search(rf"\b{name}\(", "".join(functions)):
            functions.append(text)
    functions = [_DECIDE, *[_PROBABILITIES] * model.has_probabilities, *functions]
    return functions, _learnt(model), _values_a_row(model)


def _values_a_row(model: SVMModel) -> int:
    width = model.preparation.width
    spaces = {machine.space.lifted: machine.space for machine in model.machines}
    # A cell as a Python object weighs several numbers, and so does a feature while it is made.
    sizes = [len(model.machines), *(8 * space.width(width) for space in spaces.values())]
    return max(*sizes, len(model.shared_vectors()[0]) if False in spaces else 0)


def _learnt(model: SVMModel) -> str:
    vectors, supports = model.shared_vectors()
    lines = ["MACHINES = ["]
    for index, machine in enumerate(model.machines):
        negative, positive = model.pairs[index]
        fields = {"negative": negative, "positive": positive, "bias": repr(float(machine.bias))}
        fields["resolution"] = repr(machine.resolution)
        if model.sigmoids is not None:
            fields["sigmoid"] = repr(model.sigmoids[index].tolist())
        if machine.space.origin is not None:
            fields["origin"] = numbers(machine.space.origin, indent=_INDENT)
        if machine.normal is not None:
            fields["normal"] = numbers(machine.normal, indent=_INDENT)
        else:
            fields["support"] = numbers(supports[index], 16, _INDENT)
            fields["coefficients"] = numbers(machine.net_coefficients, indent=_INDENT)
        lines += ["    {", *(f'        "{key}": {text},' for key, text in fields.items()), "    },"]
    lines.append("]")
    if any(machine.normal is None for machine in model.machines):
        width = vectors.shape[1]
        lines.append(f"VECTORS = {numbers(vectors.ravel(), width)}.reshape(-1, {width})")
    return "\n".join(lines)


def _kernel(kernel: Kernel) -> str:
    def compare(step: program.Step) -> str:
        if step.lifted:
            return f"inner(lambda x: {_features(step.lifted)}, x, z)"
        return "(x @ z.T)" if step.operation == program.DOT else "squared_distances(x, z)"

    operations = {operation: text.format for operation, text in _OPERATIONS.items()}
    return program.follow(kernel.formula().steps, compare, operations)


def _features(kernel: Kernel) -> str:
    parts = [_features(part) for part in kernel.parts]
    match kernel:
        case kernels.Linear():
            return "x"
        case kernels.Polynomial(gamma, degree, coef0):
            return f"power(scaled(x, {gamma!r}, {coef0!r}), {degree})"
        case composed.Powers(degree):
            return f"all_powers(x, {degree})"
        case composed.Features():
            return _call("terms", ["x", *(_term(term) for _, term in kernel.terms)])
        case composed.Sum():
            return f"np.hstack([{parts[0]}, {parts[1]}])"
        case composed.Product():
            return _call("outer", parts)
        case composed.Scaled():
            return f"scaled({parts[0]}, {kernel.factor!r}, {kernel.offset!r})"
        case composed.Power():
            return f"power({parts[0]}, {kernel.exponent})"
    raise TypeError(f"{kernel} has no finite feature map")


def _call(function: str, arguments: Iterable[str]) -> str:
    return f"{function}({', '.join(arguments)})"


def _term(term: terms.Term) -> str:
    if isinstance(term, terms.Constant):
        return repr(term.value)
    if isinstance(term, terms.Variable):
        return f"x[:, {term.position - 1}]"
    operands = list(map(_term, term.operands))
    if term.name in ("+", "-", "*"):
        return f"({f' {term.name} '.join(operands)})"
    return _call("np." + {"/": "divide", "^": "power"}.get(term.name, term.name), operands)
