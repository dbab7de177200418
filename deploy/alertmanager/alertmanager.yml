# Sends every alert to one webhook, as Slack takes it. Add receivers for e-mail or a pager.
route:
  receiver: chat
  group_by: [alertname, monitor]
  group_wait: 10s
  repeat_interval: 12h

receivers:
  - name: chat
    slack_configs:
      - api_url_file: /run/secrets/alert_webhook
        send_resolved: true
        title: "{{ .CommonLabels.alertname }} is {{ .Status }}"
        # A segment's name comes from the rows, so it must not be read as a mention or a link.
        text: >-
          {{ range .Alerts }}{{ .Annotations.summary }}{{ if .Labels.segment }}
          {{ if .Labels.version }}Version{{ else }}Segment{{ end }}:
          {{ .Labels.segment | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" }}.{{ end }}
          {{ end }}

# An alarm says more than a suspicion does.
inhibit_rules:
  - source_matchers: [alertname = RankboundAucBelowFloor]
    target_matchers: [alertname = RankboundAucMayHaveFallen]
    equal: [monitor]
