import json
import re

import yaml

from deploy.grafana.dashboard import JSON_FILE, render

DASHBOARD = json.loads(JSON_FILE.read_text())
DEPLOY = JSON_FILE.parents[2]


def test_the_json_is_what_the_sdk_builds():
    assert JSON_FILE.read_text() == render(), "run `make dashboard`"


def test_the_first_row_answers_how_it_is_going():
    titles = [panel["title"] for panel in DASHBOARD["panels"] if panel["gridPos"]["y"] == 0]
    assert titles == ["Rejection rate", "Throughput", "Lag", "Invalid rate"]


def test_every_panel_follows_the_data_source_variable():
    assert [variable["name"] for variable in DASHBOARD["templating"]["list"]] == ["datasource", "source"]
    assert {panel["datasource"]["uid"] for panel in DASHBOARD["panels"]} == {"${datasource}"}


def test_a_figure_turns_red_where_its_alert_fires():
    alerts = (DEPLOY / "prometheus" / "alerts.yml").read_text()
    fires_above = {rule: float(level) for rule, level in re.findall(r"expr: (kortom:\S+) > ([\d.]+)", alerts)}
    red_above = {
        panel["targets"][0]["expr"]: step["value"]
        for panel in DASHBOARD["panels"][:4]
        for step in panel["fieldConfig"]["defaults"]["thresholds"]["steps"]
        if step["color"] == "red"
    }
    assert red_above == fires_above


def test_compose_mounts_the_dashboard_where_the_provisioning_looks():
    provisioning = yaml.safe_load((DEPLOY / "grafana/provisioning/dashboards/kortom.yaml").read_text())
    volumes = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["grafana"]["volumes"]
    assert f"./grafana/dashboards:{provisioning['providers'][0]['options']['path']}:ro" in volumes
