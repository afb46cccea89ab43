"""The `ttycade` command.

A command loads only what it needs, so that it starts soon. `LazyGroup` does that for the modules
here. An import inside a function is for one of the borders that are slow to cross: the store
(trio and SQLite), the host (asyncssh), and `join`, `export` and the arcade (blessed).
"""

import sys

from ttycade import collector


def main() -> None:
    collector.begin_loading()
    from ttycade.cli.app import run

    sys.exit(run())
