"""`kortom`, with a pipeline that an article's title can steer.

"raise" makes it raise. The first "hold" makes it create the file $GATE and wait until that is removed.
"""

import os
import time
from pathlib import Path

import pipeline.parse
from worker.cli import main

real_parse_document = pipeline.parse.parse_document


def parse_document(text, title, *limits):
    if title == "raise":
        raise ZeroDivisionError("a bug in the pipeline")
    if title == "hold" and "GATE" in os.environ:
        gate = Path(os.environ.pop("GATE"))
        gate.touch()
        while gate.exists():
            time.sleep(0.02)
    return real_parse_document(text, title, *limits)


if __name__ == "__main__":
    pipeline.parse.parse_document = parse_document
    main()
