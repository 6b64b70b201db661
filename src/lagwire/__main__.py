import sys

from lagwire.cli import main

sys.exit(main())
