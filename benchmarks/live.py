"""How many fresh, true boundaries a second the real window paints during a drag.

    python benchmarks/live.py [--quick] [--json] [--seconds S] [WORK ...]

A boundary counts if it is a new fit for a new place of the mouse, was painted, and lies within two
pixels of the converged one. docs/performance.md has the method. `cost_path` drags with the
path of C open, and also gives the whole paths a second and the time from opening to the first.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

from virtual_screen import scratch_home, virtual_screen

WINDOW_SIZE = (1440, 880)


def results(works: list[str], quick: bool, seconds: float) -> Iterator[dict[str, Any]]:
    # Qt reads its platform from the environment, so it is imported once there is a screen.
    import scipy.linalg  # noqa: F401 (the application loads it as it starts)
    from hand import watch_painting
    from live_cases import CASES, QUICK, measure

    from svmstudio.gui.shell.process import create_application, guard_process
    from svmstudio.gui.shell.window import MainWindow
    from svmstudio.learners.svm.compiled.compiler import compile_now

    if unknown := set(works) - (names := {case.name for case in CASES}):
        sys.exit(
            f"No such work: {', '.join(sorted(unknown))}. There is {', '.join(sorted(names))}."
        )
    compile_now()
    watch_painting()
    application = create_application()
    window = MainWindow()
    window.resize(*WINDOW_SIZE)
    try:
        with guard_process(window):
            window.show()
            for case in QUICK if quick else CASES:
                if case.name in works or not works:
                    result = measure(window, case, seconds)
                    if window.workspace.events.failure:
                        sys.exit(window.workspace.events.failure)
                    yield result
    finally:
        window.workspace.close()
        application.shutdown()


def describe(result: dict[str, Any]) -> str:
    rate, baseline = result["boundaries_per_second"], result["baseline_per_second"]
    against = f"baseline {baseline:5.2f}/s, {rate / baseline:4.0f}×" if baseline else ""
    beside = "".join(f"  {name} {each}/s" for name, each in result["beside_per_second"].items())
    if "paths_per_second" in result:
        beside += "  paths {paths_per_second}/s, the first in {first_path_ms} ms".format(**result)
    return (
        f"{result['work']:13}{result['points']:7,} points {rate:6.1f}/s  {against:24}"
        f"inexact {result['inexact_per_second']:5.1f}/s, worst {result['worst_pixels']:.1f} px  "
        f"sharp in {result['sharp_ms']:3} ms  {result['moves_per_second']:3} moves/s  "
        f"CPU a boundary: window {result['gui_cpu_ms']} ms, workers {result['worker_cpu_ms']} ms"
        f"{beside}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help="such as rbf or sweep_C")
    parser.add_argument("--quick", action="store_true", help="only the RBF drags, and briefly")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("--seconds", type=float, help="the length of each drag")
    arguments = parser.parse_args()
    seconds = arguments.seconds or (1.5 if arguments.quick else 4.0)
    found = []
    with scratch_home(), virtual_screen() as screen:
        print(f"Screen: {screen}", file=sys.stderr)
        for result in results(arguments.works, arguments.quick, seconds):
            found.append(result | {"screen": screen})
            if not arguments.json:
                print(describe(result), flush=True)
    if arguments.json:
        print(json.dumps(found, indent=1))


if __name__ == "__main__":
    main()
