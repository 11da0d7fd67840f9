"""Standard error: messages, mistakes and progress."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import TYPE_CHECKING, TextIO

import typer

from ruleql.diagnostics import Diagnostic, RuleqlError
from ruleql.text import printable, without_secrets

if TYPE_CHECKING:
    from ruleql.translation.translator import Translator

_QUIET_SECONDS = 0.7
_MOST_DIAGNOSTICS = 50

_translator: "Translator | None" = None


def speak(language: str) -> str:
    """Sets the language of all that follows."""
    global _translator
    _translator = None
    if language != "en":
        from ruleql.translation.translator import Translator

        _translator = Translator(language)
    return language


def translate(message: str) -> str:
    return _translator.message(message) if _translator else message


def say(message: str) -> None:
    say_as_is(translate(message))


def say_as_is(message: str) -> None:
    sys.stdout.flush()
    print(printable(message), file=sys.stderr)


class _Harmless(io.StringIO):
    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text))


def data_stream() -> TextIO:
    """Standard output. A pipe gets the cells as they are, and a terminal gets none that could steer it."""
    return _Harmless() if sys.stdout.isatty() else sys.stdout


@contextmanager
def reporting() -> Iterator[None]:
    """Ends a command with its errors and exit status, never with a traceback."""
    from ruleql.api.failures import own_errors

    # A redirected stream would otherwise take the system's legacy code page, and a spec is UTF-8.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with own_errors():
            yield
    except RuleqlError as error:
        show_error(error)
        raise typer.Exit(error.exit_status) from None
    except KeyboardInterrupt:
        say("Interrupted.")
        raise typer.Exit(130) from None


def show_error(error: RuleqlError) -> None:
    for diagnostic in error.diagnostics[:_MOST_DIAGNOSTICS]:
        _show(_translator.diagnostic(diagnostic) if _translator else diagnostic)
    if len(error.diagnostics) > _MOST_DIAGNOSTICS:
        say(f"… and {len(error.diagnostics) - _MOST_DIAGNOSTICS:,} more.")


def _show(diagnostic: Diagnostic) -> None:
    from rich.cells import cell_len
    from rich.console import Console
    from rich.syntax import Syntax
    from rich.text import Text

    from ruleql.highlighting import RqlLexer

    def safe(text: str) -> str:
        return printable(without_secrets(text))

    place = f"{diagnostic.place}: " if diagnostic.place else ""
    lines = [Text.assemble((safe(place), "bold"), (translate("error: "), "bold red"), safe(diagnostic.message))]
    if diagnostic.span and not diagnostic.data_place:
        line, start, end = diagnostic.span.excerpt()
        code = Syntax("", RqlLexer(), theme="ansi_dark", background_color="default").highlight(printable(line))
        code.rstrip()
        underline = " " * cell_len(line[:start]) + "^" * max(cell_len(line[start:end]), 1)
        lines += [Text.assemble("    ", code), Text(f"    {underline}", "red")]
    if diagnostic.hint:
        lines.append(Text(f"  {safe(diagnostic.hint)}", "cyan"))
    Console(stderr=True).print(*lines, sep="\n", soft_wrap=True)


@contextmanager
def show_progress() -> Iterator[Callable[[str], None]]:
    """A spinner with the current step, on a terminal and once the work turns out to be long."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    step = Text(translate("Starting"))

    def update(text: str) -> None:
        step.plain = printable(translate(text))

    with ExitStack() as spinner:
        timer = Timer(_QUIET_SECONDS, lambda: spinner.enter_context(Console(stderr=True).status(step)))
        timer.start()
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()
