# A share of a handful of articles says nothing, so each alert on a share needs 10 articles in 5 minutes.
groups:
  - name: kortom.alerts
    rules:
      - alert: KortomRejectionRateHigh
        expr: kortom:rejection_rate:ratio5m > 0.35 and sum(source:kortom_judged:rate5m) * 300 >= 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the summaries are rejected."
          runbook: docs/runbook.md#kortomrejectionratehigh

      - alert: KortomSourceGoneBad
        expr: source:kortom_rejection_rate:ratio5m > 0.6 and source:kortom_judged:rate5m * 300 >= 10
        for: 15m
        labels: {severity: warning}
        annotations:
          # The source's name comes from the feed, so it stays in its label and out of this text.
          summary: "{{ $value | humanizePercentage }} of the summaries of one source are rejected."
          runbook: docs/runbook.md#kortomsourcegonebad

      - alert: KortomInvalidRateHigh
        expr: kortom:invalid_rate:ratio5m > 0.05 and kortom:throughput:rate5m * 300 >= 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the messages are no usable article."
          runbook: docs/runbook.md#kortominvalidratehigh

      - alert: KortomLagGrowing
        expr: kortom:consumer_lag:sum > 1000 and deriv(kortom:consumer_lag:sum[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Articles arrive faster than the workers finish them.
          runbook: docs/runbook.md#kortomlaggrowing

      - alert: KortomWorkerStuck
        expr: |
          sum by (instance) (kortom_consumer_lag) > 0
            unless sum by (instance) (rate(kortom_articles_total[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Worker {{ $labels.instance }} has articles waiting and finishes none."
          runbook: docs/runbook.md#kortomworkerstuck

      - alert: KortomWorkerAbsent
        expr: absent(kortom_model_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus sees no running worker.
          runbook: docs/runbook.md#kortomworkerabsent
