apiVersion: 1
providers:
  - name: graphkiln
    type: file
    options:
      path: /etc/grafana/dashboards
