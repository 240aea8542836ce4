"""Faust as it comes: agents that copy the input topic to the accepted topic, without any of Kortom's cures.

The tests of Faust's traps run these, and the benchmark times the first. $KORTOM_AGENT chooses one, and
$KORTOM_FAUST holds further Faust settings as JSON. An article's key can make an agent raise, skip or hang.
"""

import asyncio
import json
import os
import sys
import tempfile

if os.environ.get("KORTOM_WITHOUT"):
    sys.modules[os.environ["KORTOM_WITHOUT"]] = None

import faust
from mode import CrashingSupervisor


async def copy(event):
    message = event.message
    if message.key == b"raise":
        raise ZeroDivisionError("a bug in the agent")
    if message.key == b"hang":
        await asyncio.Event().wait()
    place = {
        "kortom.input.partition": b"%d" % message.partition,
        "kortom.input.offset": b"%d" % message.offset,
    }
    return await output.send(value=message.value, value_serializer="raw", headers=place)


async def each(stream):
    async for event in stream.events():
        await copy(event)


async def take(stream):
    async for events in stream.take_events(50, within=0.1):
        for event in events:
            await copy(event)


async def noack(stream):
    async for event in stream.noack().events():
        if event.message.key != b"skip":
            await (await copy(event))
            event.ack()


async def noack_take(stream):
    async for events in stream.noack_take(50, within=0.1):
        for event in events:
            await (await copy(event))
            event.ack()


AGENTS = {
    "each": (each, {}),
    "crashing": (each, {"supervisor_strategy": CrashingSupervisor}),
    "concurrent": (each, {"concurrency": 2}),
    "take": (take, {}),
    "noack": (noack, {}),
    "noack_take": (noack_take, {}),
}


if __name__ == "__main__":
    settings = {
        "broker": f"kafka://{os.environ['KORTOM_BROKERS']}",
        "broker_commit_interval": 0.5,
        "datadir": tempfile.mkdtemp(dir=os.path.dirname(os.environ["GATE"])),
        "topic_allow_declare": False,
        "topic_disable_leader": True,
        "value_serializer": "raw",
        "web_bind": "127.0.0.1",
        "web_port": int(os.environ["KORTOM_HTTP_PORT"]),
    } | json.loads(os.environ.get("KORTOM_FAUST", "{}"))
    app = faust.App(os.environ["KORTOM_GROUP"], **settings)
    output = app.topic(os.environ["KORTOM_ACCEPTED_TOPIC"])
    agent, options = AGENTS[os.environ.get("KORTOM_AGENT", "each")]
    app.agent(app.topic(os.environ["KORTOM_INPUT_TOPIC"]), **options)(agent)
    faust.Worker(app, loglevel="info", redirect_stdouts=False).execute_from_commandline()
