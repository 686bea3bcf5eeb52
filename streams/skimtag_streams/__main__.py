import sys

from skimtag_streams.cli import main

if __name__ == "__main__":
    sys.exit(main())
