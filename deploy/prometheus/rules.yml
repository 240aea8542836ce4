# The dashboard and the alerts both read these, so each figure is defined once.
groups:
  - name: kortom.rules
    rules:
      - record: source_status:kortom_articles:rate5m
        expr: sum by (source, status) (rate(kortom_articles_total[5m]))

      # Invalid messages were never judged, and stay out of the rejection rate.
      - record: source:kortom_judged:rate5m
        expr: sum by (source) (source_status:kortom_articles:rate5m{status=~"accepted|rejected"})

      - record: source:kortom_rejected:rate5m
        expr: |
          sum by (source) (source_status:kortom_articles:rate5m{status="rejected"})
            or 0 * source:kortom_judged:rate5m

      # Without articles there is no rate: "> 0" leaves a gap where 0/0 would be.
      - record: kortom:rejection_rate:ratio5m
        expr: sum(source:kortom_rejected:rate5m) / (sum(source:kortom_judged:rate5m) > 0)

      - record: source:kortom_rejection_rate:ratio5m
        expr: source:kortom_rejected:rate5m / (source:kortom_judged:rate5m > 0)

      - record: kortom:throughput:rate5m
        expr: sum(source_status:kortom_articles:rate5m)

      - record: kortom:invalid_rate:ratio5m
        expr: |
          (sum(source_status:kortom_articles:rate5m{status="invalid"}) or vector(0))
            / (kortom:throughput:rate5m > 0)

      # During a rebalance two workers may report one partition.
      - record: partition:kortom_consumer_lag:max
        expr: max by (partition) (kortom_consumer_lag)

      - record: kortom:consumer_lag:sum
        expr: sum(partition:kortom_consumer_lag:max)
