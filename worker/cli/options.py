"""Arguments that commands share. Click exits with 2 on a `UsageError` and with 1 on a `ClickException`."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from pydantic.fields import FieldInfo

from worker.settings import Settings, SettingsError, load_settings

Callback = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, also on a terminal.")


def files_argument(*, required: bool = True) -> Callable[[Callback], Callback]:
    """FILE..., as the parameter `files`: files, folders, or `-` for standard input."""
    return click.argument(
        "files",
        nargs=-1,
        required=required,
        metavar="FILE..." if required else "[FILE]...",
        type=click.Path(exists=True, allow_dash=True, path_type=Path),
    )


def settings_options(**classes: type[Settings]) -> Callable[[Callback], Callback]:
    """Give a command a flag for each field of `classes`, and call it with an instance of each, by keyword."""
    fields = {name: field for kind in classes.values() for name, field in kind.model_fields.items()}

    def decorate(callback: Callback) -> Callback:
        @functools.wraps(callback)
        def with_settings(**arguments: Any) -> None:
            flags = {name: value for name in fields if (value := arguments.pop(name)) is not None}
            try:
                for keyword, kind in classes.items():
                    given = {name: value for name, value in flags.items() if name in kind.model_fields}
                    arguments[keyword] = load_settings(kind, **given)
                callback(**arguments)
            except SettingsError as error:
                raise click.UsageError(str(error)) from None

        for name, field in reversed(fields.items()):
            _option(name, field)(with_settings)
        return with_settings

    return decorate


@contextmanager
def failing_on(*errors: type[Exception]) -> Iterator[None]:
    """Turn `errors` into their message and exit status 1, without a traceback."""
    try:
        yield
    except errors as error:
        raise click.ClickException(str(error)) from error


def _option(name: str, field: FieldInfo) -> Callable[[Callback], Callback]:
    # Values stay strings, so that a flag and its variable are checked by the same code.
    flag = name.replace("_", "-")
    default = "" if field.default is None else f"; default: {field.default}"
    help_text = f"{field.description} [KORTOM_{name.upper()}{default}]"
    if field.annotation is not bool:
        return click.option(f"--{flag}", metavar="VALUE", help=help_text)
    return click.option(f"--{flag}", is_flag=False, flag_value="true", metavar="[true|false]", help=help_text)
