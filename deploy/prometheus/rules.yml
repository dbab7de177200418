groups:
  - name: rankbound
    rules:
      # The service has weighed the evidence already, so this rule does not wait.
      - alert: RankboundAucBelowFloor
        expr: rankbound_monitor_alarm == 1 unless rankbound_monitor_alarm_acknowledged == 1
        labels:
          severity: critical
        annotations:
          summary: "The AUC of {{ $labels.monitor }} has fallen below its floor."

      # With so few rows the alarm cannot fire in good time. Tune the span and the count.
      - alert: RankboundTooLittleData
        expr: >
          min without (class) (
            increase(rankbound_monitor_rows_total{segment="", class!="unlabelled"}[1d])
          ) < 30
          and rankbound_monitor_floor offset 1d
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.monitor }} got fewer than 30 rows of one class in a day."

      # No label for longer than a score waits for one, or an hour if that is more.
      - alert: RankboundLabelsStale
        expr: >
          time() - rankbound_monitor_last_label_timestamp_seconds
          > clamp_min(rankbound_monitor_wait_seconds, 3600)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Labels have stopped coming to {{ $labels.monitor }}."

      # When the service is gone, so are the series that the rules above look at.
      - alert: RankboundDown
        expr: up{job="rankbound"} == 0 or absent(up{job="rankbound"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "rankbound does not answer, so no model is being watched."
