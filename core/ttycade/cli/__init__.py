"""The `ttycade` command. Each command imports what it needs only when it runs."""

import sys

from ttycade import collector


def main() -> None:
    collector.begin_loading()
    from ttycade.cli.app import run

    sys.exit(run())
