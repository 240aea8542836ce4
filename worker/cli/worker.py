"""`kortom worker`."""

import os

import click

from worker.cli.options import settings_options
from worker.settings import PipelineSettings, WorkerSettings


@click.command()
@settings_options(settings=WorkerSettings, pipeline=PipelineSettings)
def command(settings: WorkerSettings, pipeline: PipelineSettings) -> None:
    """Summarise and judge the articles that arrive on Kafka, until SIGTERM or Ctrl-C."""
    # BLAS reads these on import. Its threads only spin on batches this small; scale with more workers.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from worker.service import run_worker

    run_worker(settings, pipeline)
