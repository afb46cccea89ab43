"""A game that is not installed: a Python file, a package's folder, or a project's folder."""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType

from ttycade.errors import UserError, described, is_authors


def load_spec(path: Path) -> object:
    """Run the game's module, and return its `SPEC`. No bytecode is left beside it."""
    file, name = _entry(path)
    try:
        source = file.read_bytes()
    except FileNotFoundError:
        raise UserError("no such file: check the path") from None
    except OSError as error:
        raise UserError(f"it cannot be read: {error.strerror}") from None
    # Snapshots name their classes' module, so every process must give the file the same name.
    module = ModuleType(f"ttycade_game_{hashlib.sha256(bytes(file)).hexdigest()[:8]}")
    module.__file__, module.__package__ = str(file), module.__name__
    module.__path__ = [str(file.parent)]  # for relative imports
    sys.modules[module.__name__] = module
    is_package = (file.parent / "__init__.py").exists()
    for folder in map(str, [file.parent, file.parent.parent] if is_package else [file.parent]):
        if folder not in sys.path:
            sys.path.append(folder)  # for the modules beside it, and its package's own name
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(described(error)) from error
    finally:
        sys.dont_write_bytecode = before
    if not hasattr(module, name):
        raise UserError(f"it has no {name}: give that name to the game's GameSpec")
    return getattr(module, name)


def modules_of(path: Path) -> dict[str, Path]:
    """The files that have been imported from the game's own folder, by module."""
    folder = f"{path if path.is_dir() else path.parent}/"
    files = {
        name: getattr(each, "__dict__", {}).get("__file__") for name, each in [*sys.modules.items()]
    }
    return {
        name: Path(file)
        for name, file in files.items()
        if isinstance(file, str) and file.startswith(folder) and name != "__main__"
        if is_authors(file) and "site-packages" not in file.removeprefix(folder)
    }


def forget(path: Path) -> None:
    """Have the next load read all of the game's modules again."""
    for name in modules_of(path):
        del sys.modules[name]
    importlib.invalidate_caches()


def _entry(path: Path) -> tuple[Path, str]:
    """The file to run, and the name of the spec in it."""
    if not path.is_dir():
        return path, "SPEC"
    if (path / "__init__.py").exists():
        return path / "__init__.py", "SPEC"
    import tomllib

    try:
        project = tomllib.loads((path / "pyproject.toml").read_text(encoding="utf-8-sig"))
        target, *_ = project["project"]["entry-points"]["ttycade.games"].values()
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UserError(f"its pyproject.toml cannot be read: {error}") from None
    except (OSError, LookupError, ValueError):
        cause = "it has no __init__.py, and no pyproject.toml with a ttycade.games entry point"
        raise UserError(f"{cause}: name the game's file") from None
    module, _, name = str(target).partition(":")
    for stem in (root.joinpath(*module.strip().split(".")) for root in (path, path / "src")):
        for file in (stem / "__init__.py", stem.with_suffix(".py")):
            if file.exists():
                return file, name.strip() or "SPEC"
    raise UserError(f"its pyproject.toml names the module {module}, which is not in it")
