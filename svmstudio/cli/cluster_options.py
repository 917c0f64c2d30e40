"""The --dask of `tune` and `compare`."""

from argparse import Namespace, _ArgumentGroup
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

from svmstudio.analysis.search.cluster import connect


def add_cluster_option(group: _ArgumentGroup) -> None:
    group.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def executor_from(arguments: Namespace) -> AbstractContextManager[Executor | None]:
    return nullcontext() if arguments.dask is None else connect(arguments.dask)
