import sys

from svmstudio.cli import main

if __name__ == "__main__":
    sys.exit(main())
