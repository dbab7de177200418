apiVersion: 1

providers:
  - name: rankbound
    type: file
    options:
      path: /etc/grafana/dashboards
