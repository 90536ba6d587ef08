#!/bin/sh
# Finds a recent Python and hands the arguments to environment.py.

fail() {
  printf '{"error": {"code": "%s", "message": "%s", "hint": "%s"}}\n' "$@"
  exit 1
}

# Sets `python` to the interpreter that this command starts, if that is recent enough.
try() {
  # Asked from /, a version manager answers with the user's default and not the project's choice.
  python=$(cd / && "$@" -I -c '
import sys
if sys.version_info >= (3, 10):
    print(sys.executable)' 2>/dev/null) && [ -n "$python" ]
}

case $(uname -s 2>/dev/null) in MINGW* | MSYS* | CYGWIN*)
  fail no_windows "MSD does not run on native Windows." \
    "Run: wsl --install. Then install Claude Code and MSD inside WSL."
  ;;
esac

launcher=$(CDPATH='' cd -P -- "${0%/*}" && pwd) || exit
# Where uv installs itself. A session that was already open does not have it on PATH yet.
PATH=$PATH:${HOME-}/.local/bin
for name in python3 python3.13 python3.12 python3.11 python3.10 python3.14 python; do
  try "$name" && exec "$python" -I "$launcher/environment.py" "$@"
done
if command -v uv >/dev/null; then
  # uv downloads a Python if it finds none, as on a Mac that has only Apple's 3.9.
  try uv run --no-project --python '>=3.10' python && exec "$python" -I "$launcher/environment.py" "$@"
  fail no_python "MSD needs Python 3.10 or newer, and uv could not get one." \
    "In a terminal, run: uv python install 3.13"
fi
fail no_python "MSD needs Python 3.10 or newer, or uv to fetch one, and found neither." \
  "In a terminal, run: curl -LsSf https://astral.sh/uv/install.sh | sh"
