"""What IPython gives a notebook. It stands in for that package too, so that every machine grades alike."""

import ast
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import SimpleNamespace
from typing import Any

__all__ = ["HTML", "JSON", "SVG", "Audio", "IFrame", "Image", "Latex", "Markdown", "Math", "clear_output", "display"]  # noqa: F822

IPYTHON_LINE = re.compile(r"(\s*)pass  #@ (?:([\w., ]+?)\s*=\s*)?(!!?|%|)(.*)")
CELL_MAGIC_LINE = "#@ "
# These would wait for a network that is not there, or start the grader inside itself.
SKIPPED_WORDS = {"install", "whymark"}

shell: "Shell | None" = None


class Shown:
    """Any class or function of IPython's. Nothing is shown, since only what is printed counts."""

    def __init__(self, data: object = None, *more: object, **options: object) -> None:
        self.data = data

    def __call__(self, *arguments: object, **options: object) -> "Shown":
        return Shown(*arguments)

    def __getattr__(self, name: str) -> Any:
        return __getattr__(name)


class Display(Shown):
    """Both `IPython.display` and the function in it."""

    def __call__(self, *values: object, **options: object) -> Any:
        return Shown() if options.get("display_id") else None


display = clear_output = Display()


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return display if name in ("display", "clear_output") else Shown()


def get_ipython() -> "Shell | None":
    return shell


def redirect_imports(tree: ast.AST) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "IPython":
            node.module = __name__
        elif isinstance(node, ast.alias) and node.name.split(".")[0] == "IPython":
            node.name, node.asname = __name__, node.asname or "IPython"


def as_python(lines: "list[str]") -> "Iterator[str]":
    for line in lines:
        found = IPYTHON_LINE.match(line)
        if not found or not found[3]:
            yield line
            continue
        indent, target, sign, command = found.groups()
        if sign == "%":
            name, _, argument = command.partition(" ")
            call = f"run_line_magic({name!r}, {argument.strip()!r})"
        else:
            call = f"{'getoutput' if target or sign == '!!' else 'system'}({command!r})"
        yield f"{indent}{target + ' = ' if target else ''}get_ipython().{call}"


class Shell(Shown):
    """A magic that only changes how Jupyter looks or measures does nothing."""

    def __init__(self, names: "dict[str, Any]") -> None:
        self.user_ns = names

    def expand(self, line: str) -> str:
        def value(found: "re.Match[str]") -> str:
            with suppress(Exception):
                return str(eval(found[1] or found[2], self.user_ns))
            return found[0]

        return re.sub(r"\{([^{}]+)\}|\$(\w+)", value, line)

    def getoutput(self, command: str) -> "list[str]":
        import subprocess  # Slow to load, and seldom needed.

        if SKIPPED_WORDS.intersection(command.split()):
            return []
        streams: Any = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(self.expand(command), shell=True, check=False, **streams)
        return str(done.stdout, "utf-8", "replace").splitlines()

    def system(self, command: str) -> None:
        self.getoutput(command)

    def run_line_magic(self, name: str, line: str = "") -> object:
        argument = self.expand(line).strip("'\"")
        if name == "cd":
            with suppress(OSError):
                os.chdir(argument)
        elif name == "pwd":
            return os.getcwd()
        elif name in ("env", "set_env") and (pair := re.fullmatch(r"(\w+)[= ]\s*(.*)", argument)):
            os.environ[pair[1]] = pair[2]
        elif name == "env":
            return os.environ.get(argument) if argument else dict(os.environ)
        elif name == "run":
            self.run_file(next(word for word in argument.split() if not word.startswith("-")))
        elif name == "time":
            return eval(line, self.user_ns)
        elif name == "reset":
            for own in [own for own in self.user_ns if not own.startswith("__")]:
                del self.user_ns[own]
        return None

    def run_file(self, name: str) -> None:
        """A notebook is run by its script. In a program's run, its files lie apart from the current folder."""
        script = os.path.splitext(name)[0] + ".py"
        places = (os.path.join(folder, script) for folder in ["", *sys.path])
        path = os.path.abspath(next(filter(os.path.isfile, places), name))
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), self.user_ns)  # noqa: S102

    @contextmanager
    def cell_magic(self, lines: "list[str]") -> "Iterator[None]":
        """Surrounds the run of a cell's Python."""
        own = [line[len(CELL_MAGIC_LINE) :] for line in lines if line.startswith(CELL_MAGIC_LINE)]
        first, _, body = "\n".join(own).lstrip().partition("\n")
        name, *words = first.split() or [""]
        if name == "%%capture":
            with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
                yield
            captured = SimpleNamespace(stdout=out.getvalue(), stderr=errors.getvalue(), show=lambda: None)
            self.user_ns.update(dict.fromkeys(filter(str.isidentifier, words), captured))
            return
        if name in ("%%writefile", "%%file") and words:
            with open(words[-1].strip("'\""), "a" if {"-a", "--append"} & {*words} else "w", encoding="utf-8") as file:
                file.write(body + "\n")
        elif name in ("%%bash", "%%sh"):
            self.system(body)
        yield


def close_plots(*arguments: object, **options: object) -> None:
    """Jupyter closes a figure once it has shown it, so the next plot starts empty."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def fit_plots() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot)["show"] = close_plots
