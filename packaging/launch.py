"""What the app's executables run."""

import multiprocessing
import sys

from svmstudio.cli import main
from svmstudio.core import process_main
from svmstudio.core.processes import APP_ARGUMENT

# A library that starts a helper process starts this executable again.
multiprocessing.freeze_support()
if sys.argv[1:] == ["--fill-solver-cache"]:  # cache.APP_ARGUMENT, without loading LLVM
    from svmstudio.learners.svm.compiled.cache_filler import fill

    fill()
elif sys.argv[1:2] == [APP_ARGUMENT]:
    process_main.main()
else:
    sys.exit(main())
