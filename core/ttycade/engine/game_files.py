"""A game in one Python file, with no package around it."""

import hashlib
import sys
from pathlib import Path
from types import ModuleType

from ttycade.errors import UserError, described


def load_spec(path: Path) -> object:
    """Run the file as a module, and return its `SPEC`. No bytecode is left beside it."""
    try:
        source = path.read_bytes()
    except FileNotFoundError:
        raise UserError("no such file: check the path") from None
    except OSError as error:
        raise UserError(f"it cannot be read: {error.strerror}") from None
    # Snapshots name their classes' module, so every process must give the file the same name.
    module = ModuleType(f"ttycade_game_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(described(error)) from error
    if not hasattr(module, "SPEC"):
        raise UserError("it has no SPEC: give that name to the game's GameSpec")
    return module.SPEC
