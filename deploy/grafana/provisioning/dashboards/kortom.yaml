apiVersion: 1
providers:
  - name: kortom
    type: file
    options:
      path: /etc/grafana/dashboards
