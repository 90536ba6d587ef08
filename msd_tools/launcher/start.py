"""What bin/msd-tools runs: `start.py CACHE LC_CTYPE PROGRAM ARGUMENT...`."""

import atexit
import gc
import os
import sys
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def load_package() -> None:
    """Import msd_tools from its own folder, without putting that folder's neighbours in reach."""
    spec = ModuleSpec("msd_tools", None, is_package=True)
    package = type(sys)("msd_tools")
    package.__spec__, package.__path__ = spec, [PACKAGE]
    sys.modules["msd_tools"] = package


def cache_bytecode(folder: str) -> type[SourceFileLoader]:
    """Keep MSD's bytecode under `folder`, since the plugin's own folder may be read-only.

    Setting the prefix for good would also hide the bytecode that Python and the libraries have.
    """

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str):  # type: ignore[no-untyped-def]
            sys.pycache_prefix = folder
            try:
                return super().get_code(fullname)
            finally:
                sys.pycache_prefix = None

    def find(path: str) -> FileFinder:
        if not f"{path}/".startswith(f"{PACKAGE}/"):
            raise ImportError(path)
        return FileFinder(path, (Loader, [".py"]))

    sys.path_hooks.insert(0, find)
    return Loader


def compile_package(loader: type[SourceFileLoader]) -> None:
    """Sandboxed commands cannot write to the cache, so a hook fills it for them."""
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if name != "plugin"]
        for name in names:
            if name.endswith(".py"):
                loader(name, os.path.join(folder, name)).get_code(name)


def main() -> None:
    _, cache, character_type, *sys.argv = sys.argv
    # Python replaces a C locale by UTF-8 in its own environment, which checks would inherit.
    if character_type:
        os.environ["LC_CTYPE"] = character_type
    else:
        os.environ.pop("LC_CTYPE", None)
    # A short process makes little garbage, and looking for it would take a tenth of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    load_package()
    loader = cache_bytecode(os.path.join(os.path.abspath(cache), "bytecode"))
    if sys.argv[0] == "msd-check":
        entry = "msd_tools.cli.check"
    elif sys.argv[1:2] == ["hook"]:
        entry = "msd_tools.hooks.main"
        if sys.argv[-1] == "typed":
            compile_package(loader)
    else:
        entry = "msd_tools.cli"
    __import__(entry, fromlist=["main"]).main()


if __name__ == "__main__":
    main()
