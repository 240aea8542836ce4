"""Waits until the cluster can be used, or says why it cannot."""

import asyncio
import ssl
import time
from contextlib import closing

from aiokafka import AIOKafkaClient
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    IllegalSaslStateError,
    KafkaError,
    SaslAuthenticationFailed,
    UnsupportedSaslMechanismError,
)
from aiokafka.protocol.metadata import MetadataRequest

from worker.connection import client_options
from worker.logs import describe, log
from worker.settings import KafkaSettings, WorkerSettings, spell
from worker.topics import TopicError, create_missing_topics

# Waiting does not cure these.
_REFUSALS = (
    IllegalSaslStateError,
    SaslAuthenticationFailed,
    UnsupportedSaslMechanismError,
    ssl.SSLCertVerificationError,
)
_CONNECT_MS = 5000
_RETRY_SECONDS = 0.5


class StartupError(Exception):
    """The cluster cannot be used. The message says why."""


async def wait_for_cluster(settings: WorkerSettings) -> None:
    deadline = time.monotonic() + settings.broker_timeout
    reported = None
    while problem := await connection_problem(settings) or await _topic_problem(settings):
        if time.monotonic() > deadline:
            raise StartupError(f"gave up after {settings.broker_timeout:g} s: {problem}")
        if problem != reported:
            log.warning("Waiting up to %g s: %s", settings.broker_timeout, reported := problem)
        await asyncio.sleep(_RETRY_SECONDS)


async def connection_problem(settings: KafkaSettings) -> str | None:
    # A client would report any failure as "unable to bootstrap"; a bare connection gives the cause.
    options = client_options(settings)
    causes = []
    for host, port, _ in collect_hosts(options.pop("bootstrap_servers"), randomize=False):
        try:
            connection = await create_conn(host, port, request_timeout_ms=_CONNECT_MS, **options)
            with closing(connection):
                # A broker that wants SASL hangs up only now.
                await connection.send(MetadataRequest([]))
        except _REFUSALS as error:
            raise StartupError(f"cannot authenticate with {host}:{port}: {describe(error)}") from error
        except (OSError, KafkaError) as error:
            causes.append(f"{host}:{port} ({describe(error)})")
        else:
            return None
    hint = f"check {spell('brokers')} and {spell('security_protocol')}"
    return f"no {settings.security_protocol} connection to a broker at {', '.join(causes)}; {hint}"


async def _topic_problem(settings: WorkerSettings) -> str | None:
    client = AIOKafkaClient(client_id="kortom", request_timeout_ms=_CONNECT_MS, **client_options(settings))
    try:
        await asyncio.to_thread(create_missing_topics, settings, settings.topics)
        await client.bootstrap()
        await client.set_topics(settings.topics)
    except TopicError as error:
        if isinstance(error.__cause__, KafkaError):
            return str(error)
        raise StartupError(str(error)) from error
    except KafkaError as error:
        return describe(error)
    finally:
        await client.close()
    if denied := client.cluster.unauthorized_topics:
        raise StartupError(f"not authorised to use {', '.join(sorted(denied))}")
    if missing := [topic for topic in settings.topics if not client.cluster.partitions_for_topic(topic)]:
        hint = "" if settings.create_topics else f", and {spell('create_topics')} is false"
        return f"the brokers do not report {', '.join(missing)}{hint}"
    return None
