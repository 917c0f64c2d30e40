"""What the app's executables run."""

import multiprocessing
import sys

from svmstudio.cli import main

# A library that starts a helper process starts this executable again.
multiprocessing.freeze_support()
sys.exit(main())
