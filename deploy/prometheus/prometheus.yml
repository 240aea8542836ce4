global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml
  - alerts.yml

scrape_configs:
  - job_name: kortom
    # Compose's DNS has an address for each worker, so this follows `--scale worker=N`.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 6066
        refresh_interval: 15s
