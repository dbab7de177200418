# rankbound, Prometheus, Alertmanager and Grafana on one machine. See docs/deployment.md.
name: rankbound

services:
  rankbound:
    build: ..
    image: rankbound
    environment:
      RANKBOUND_TOKEN: ${RANKBOUND_TOKEN:?set it to the output of openssl rand -hex 32}
      RANKBOUND_READ_TOKEN_FILE: /run/secrets/read_token
    secrets: [read_token]
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:8080:8080"]
    volumes: ["rankbound:/data"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than the 20 seconds that the server gives its calls.
    stop_grace_period: 30s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    secrets: [read_token]
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    depends_on:
      rankbound: {condition: service_healthy}
    restart: unless-stopped

  alertmanager:
    image: prom/alertmanager:v0.28.1
    secrets: [alert_webhook]
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for the user admin}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on: [prometheus]
    restart: unless-stopped

secrets:
  read_token: {environment: RANKBOUND_READ_TOKEN}
  alert_webhook: {environment: ALERT_WEBHOOK}

volumes:
  rankbound: {}
  prometheus: {}
  alertmanager: {}
  grafana: {}
