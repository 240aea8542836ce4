"""Run rows from files through the processor, a batch at a time."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import click

from models.store import ModelError
from worker.cli.options import failing_on
from worker.cli.output import Printer, progress, stderr
from worker.messages import InvalidArticle
from worker.processor import Processor
from worker.results import Result
from worker.settings import PipelineSettings

BATCH_SIZE = 128

T = TypeVar("T")
Outcome = TypeVar("Outcome")
Rows = Iterable[tuple[str, T | InvalidArticle]]
Process = Callable[[Sequence[T]], Sequence[Outcome]]


def load_processor(settings: PipelineSettings) -> Processor:
    with failing_on(ModelError):
        return Processor(settings)


def in_batches(rows: Rows[T], process: Process[T, Outcome]) -> Iterator[tuple[str, Outcome | InvalidArticle]]:
    """Each row's place and outcome, in order. A row that could not be read keeps its error."""
    rows = iter(rows)
    while batch := list(itertools.islice(rows, BATCH_SIZE)):
        outcomes = iter(process([row for _, row in batch if not isinstance(row, InvalidArticle)]))
        for place, row in batch:
            yield place, row if isinstance(row, InvalidArticle) else next(outcomes)


def print_results(rows: Rows[T], process: Process[T, Result | Exception], as_json: bool) -> None:
    """Print every outcome and the tally, then exit with 1 if any row was invalid."""
    printer = Printer(as_json)
    for _, result in printer.skipping_invalid(progress(in_batches(rows, process))):
        printer.result(result)
    stderr.print(printer.tally())
    if printer.counts["invalid"]:
        raise click.exceptions.Exit(1)
