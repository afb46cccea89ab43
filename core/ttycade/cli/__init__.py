"""The `ttycade` command. Each command imports what it needs only when it runs."""

import gc
import sys


def main() -> None:
    gc.disable()  # importing makes many objects and no garbage
    from ttycade.cli.app import run

    sys.exit(run())
