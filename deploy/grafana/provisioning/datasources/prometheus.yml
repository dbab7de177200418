apiVersion: 1

datasources:
  - name: Prometheus
    # The dashboard refers to this uid.
    uid: rankbound-prometheus
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
