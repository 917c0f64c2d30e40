"""svmstudio export"""

from argparse import Namespace

from svmstudio.cli.printing import print_aligned, print_json, print_notices
from svmstudio.errors import Notice
from svmstudio.export.formats import export
from svmstudio.export.model_file import open_model


def run_export(arguments: Namespace) -> None:
    saved = open_model(arguments.model)
    receipt = export(arguments.format, saved, arguments.output, inputs=(arguments.model,))
    notices = [*(Notice("export_limit", text, "info") for text in receipt.remarks), *saved.notices]
    files = list(map(str, receipt.paths))
    if arguments.json:
        report = {"status": str(saved.status), "files": files, "verdict": receipt.verdict}
        print_json(report, notices)
    else:
        print_aligned([*(("wrote", name) for name in files), ("loaded back", receipt.verdict)])
        print_notices(notices)
