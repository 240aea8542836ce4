from __future__ import annotations

import functools
import heapq
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.options import failing_on, files_argument, settings_options
from worker.settings import KafkaSettings, PipelineSettings

if TYPE_CHECKING:
    from worker.review.cases import Case
    from worker.review.store import VoteStore


@click.command()
@files_argument(required=False)
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    metavar="N",
    help="Load from Kafka: about N of the latest results on each of the two result topics.",
)
@click.option(
    "--max",
    "most",
    type=click.IntRange(min=1),
    default=500,
    show_default=True,
    metavar="N",
    help="Of what is loaded, keep the N that the model is least sure of.",
)
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="votes.sqlite",
    show_default=True,
    help="Where summaries and votes are kept.",
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Write the votes as labelled summaries, to FILE or to -, instead of serving the page.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Address to serve the page on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=6067, show_default=True, help="0 picks a free one."
)
@settings_options(pipeline=PipelineSettings, kafka=KafkaSettings)
def command(
    files: tuple[Path, ...],
    sample: int | None,
    most: int,
    db: Path,
    export: Path | None,
    host: str,
    port: int,
    pipeline: PipelineSettings,
    kafka: KafkaSettings,
) -> None:
    """Vote on summaries in a local page, and export the votes for `kortom train`.

    FILE holds articles, or rows with a `summary` to vote on. Without FILE or --sample, the review in the
    database goes on where it stopped.
    """
    if export and (files or sample):
        raise click.UsageError("--export writes the votes in the database; it takes no FILE or --sample.")
    if export and export.resolve() == db.resolve():
        raise click.UsageError("--export would overwrite the database.")
    if not (files or sample or db.exists()):
        raise click.UsageError(f"There is no {db} yet. Start a review with FILE or --sample N, or give --db.")

    from worker.cli.batches import in_batches, load_processor
    from worker.clients.connect import ClusterError
    from worker.readers.files import read_as
    from worker.review.cases import judge, submission_from
    from worker.review.store import StoreError, VoteStore

    with failing_on(StoreError, sqlite3.Error, ClusterError), closing(VoteStore(db)) as store:
        if export:
            _export(store, export)
            return
        if files:
            process = functools.partial(judge, load_processor(pipeline))
            _load(store, in_batches(read_as(submission_from, files, pipeline), process), most)
        if sample:
            from worker.review.sample import sample_cases

            _load(store, sample_cases(kafka, pipeline, sample), most)
        _serve(store, host, port)


def _load(store: VoteStore, outcomes: Iterable[tuple[str, Case | Exception | None]], most: int) -> None:
    from worker.cli.output import printable, progress, stderr

    def cases() -> Iterator[Case]:
        for place, outcome in progress(outcomes):
            if isinstance(outcome, Exception):
                stderr.print(printable(f"Skipped {place}: {outcome}"), soft_wrap=True)
            elif outcome:
                yield outcome

    added = store.add_cases(heapq.nsmallest(most, cases(), key=lambda case: case.certainty))
    stderr.print(f"Added {added} summaries.")


def _serve(store: VoteStore, host: str, port: int) -> None:
    from worker.review.server import serve

    def announce(url: str) -> None:
        click.echo(f"Review {store.count_cases()} summaries at {url}", err=True)
        click.echo(
            "Ctrl-C stops; votes are kept. `kortom review --export labels.jsonl` writes them.", err=True
        )

    if not store.count_cases():
        raise click.ClickException("there is no summary to review")
    try:
        serve(store, host, port, announce)
    except OSError as error:
        raise click.ClickException(f"cannot serve on --host {host} --port {port}: {error}") from None


def _export(store: VoteStore, path: Path) -> None:
    import orjson

    tallies = list(store.tallies())
    # Training would take a tie for bad, and the reviewers have not said that.
    decided = [tally for tally in tallies if tally.is_good is not None]
    if not decided:
        raise click.ClickException("there is nothing to export: no summary has a majority yet")
    with failing_on(OSError), click.open_file(path, "wb", atomic=True) as file:
        for tally in decided:
            file.write(orjson.dumps(tally.as_labelled(), option=orjson.OPT_APPEND_NEWLINE))
    click.echo(
        f"Exported {len(decided)} summaries; {len(tallies) - len(decided)} open ties left out.", err=True
    )
