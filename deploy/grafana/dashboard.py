"""Builds dashboards/kortom.json with Grafana's own SDK. Change the dashboard here, then `make dashboard`."""

from pathlib import Path
from typing import TypeVar

from grafana_foundation_sdk.builders import dashboard, heatmap, prometheus, stat, timeseries
from grafana_foundation_sdk.builders.common import ReduceDataOptions, VizLegendOptions
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.common import BigValueGraphMode, BigValueTextMode
from grafana_foundation_sdk.models.dashboard import (
    DashboardCursorSync,
    DataSourceRef,
    Threshold,
    ThresholdsMode,
    VariableRefresh,
)
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

JSON_FILE = Path(__file__).with_name("dashboards") / "kortom.json"
DATA_SOURCE = DataSourceRef(type_val="prometheus", uid="${datasource}")


PanelT = TypeVar("PanelT", stat.Panel, timeseries.Panel, heatmap.Panel)


def query(expression: str, legend: str = "") -> prometheus.Dataquery:
    return prometheus.Dataquery().ref_id("A").datasource(DATA_SOURCE).expr(expression).legend_format(legend)


def panel(kind: PanelT, title: str, description: str, target: prometheus.Dataquery) -> PanelT:
    return kind.title(title).description(description).datasource(DATA_SOURCE).with_target(target)


def headline(title: str, description: str, rule: str, unit: str, alert_above: float | None) -> stat.Panel:
    steps = [Threshold(None, "green")] + ([] if alert_above is None else [Threshold(alert_above, "red")])
    return (
        panel(stat.Panel(), title, f"{description} Over all sources.", query(rule))
        .unit(unit)
        .reduce_options(ReduceDataOptions().calcs(["last"]))
        .thresholds(dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps))
        .span(6)
        .height(5)
    )


def graph(title: str, description: str, target: prometheus.Dataquery, unit: str) -> timeseries.Panel:
    return (
        panel(timeseries.Panel(), title, description, target)
        .unit(unit)
        .min(0)
        .legend(VizLegendOptions().show_legend(True))
        .span(8)
        .height(8)
    )


def first_row() -> list[stat.Panel]:
    return [
        headline(
            "Rejection rate",
            "Rejected / (accepted + rejected) in the last 5 minutes.",
            "kortom:rejection_rate:ratio5m",
            "percentunit",
            alert_above=0.35,
        ),
        headline(
            "Throughput", "Messages finished a second.", "kortom:throughput:rate5m", "mps", alert_above=None
        ),
        headline(
            "Lag",
            "Messages that wait on the input topic.",
            "kortom:consumer_lag:sum",
            "short",
            alert_above=1000,
        ),
        headline(
            "Invalid rate",
            "Share of the messages that are no usable article, in the last 5 minutes.",
            "kortom:invalid_rate:ratio5m",
            "percentunit",
            alert_above=0.05,
        ),
    ]


def by_source() -> list[timeseries.Panel]:
    return [
        graph(
            "Rejections by reason",
            "Rejections a minute, of the chosen sources.",
            query(
                '60 * sum by (reason) (rate(kortom_rejections_total{source=~"$source"}[5m]))', "{{reason}}"
            ),
            "suffix:/min",
        ),
        graph(
            "Rejection rate by source",
            "A source that rises alone has usually changed its pages.",
            query('source:kortom_rejection_rate:ratio5m{source=~"$source"}', "{{source}}"),
            "percentunit",
        ),
        graph(
            "Messages by outcome",
            "Messages a minute, of the chosen sources.",
            query(
                '60 * sum by (status) (source_status:kortom_articles:rate5m{source=~"$source"})',
                "{{status}}",
            ),
            "suffix:/min",
        ),
    ]


def score_distribution() -> heatmap.Panel:
    buckets = query("sum by (le) (increase(kortom_summary_score_bucket[5m]))", "{{le}}")
    return (
        panel(
            heatmap.Panel(),
            "Score distribution",
            "The probability that a summary is good. A shift shows here before it crosses the threshold.",
            buckets.format(PromQueryFormat.HEATMAP),
        )
        .calculate(False)
        .span(8)
        .height(8)
    )


def stage_latency() -> timeseries.Panel:
    expression = "histogram_quantile(0.95, sum by (stage, le) (rate(kortom_stage_seconds_bucket[5m])))"
    description = "Seconds per article in each stage: the 95th percentile of the batches' means."
    return graph("Stage latency", description, query(expression, "{{stage}}"), "s")


def model_in_use() -> stat.Panel:
    workers = query("count by (model, method) (kortom_model_info)", "{{model}} ({{method}})").instant()
    return (
        panel(stat.Panel(), "Model in use", "The number of workers on each model and method.", workers)
        .reduce_options(ReduceDataOptions().calcs(["last"]))
        .text_mode(BigValueTextMode.VALUE_AND_NAME)
        .graph_mode(BigValueGraphMode.NONE)
        .span(8)
        .height(8)
    )


def render() -> str:
    board = (
        dashboard.Dashboard("Kortom")
        .uid("kortom")
        .tags(["kortom"])
        .time("now-3h", "now")
        .refresh("30s")
        .tooltip(DashboardCursorSync.CROSSHAIR)
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .with_variable(
            dashboard.QueryVariable("source")
            .label("Source")
            .datasource(DATA_SOURCE)
            .query("label_values(kortom_articles_total, source)")
            .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
            .multi(True)
            .include_all(True)
            .all_value(".*")
        )
    )
    panels: list[stat.Panel | timeseries.Panel | heatmap.Panel]
    panels = [*first_row(), *by_source(), score_distribution(), stage_latency(), model_in_use()]
    for number, one in enumerate(panels, start=1):
        board.with_panel(one.id(number))
    return JSONEncoder(sort_keys=True, indent=2).encode(board.build()) + "\n"


if __name__ == "__main__":
    JSON_FILE.write_text(render())
