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

      - alert: RankboundAucMayHaveFallen
        expr: rankbound_monitor_state{state=~"suspected_fall|warning"} == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The AUC of {{ $labels.monitor }} looks low ({{ $labels.state }})."

      # With so few rows the alarm cannot fire in good time. Tune the span and the count. A
      # corrected label lowers a count, which increase() would take for a restart.
      - alert: RankboundTooLittleData
        expr: >
          min without (class) (
            rankbound_monitor_rows_total{segment="", class!="unlabelled"}
            - rankbound_monitor_rows_total offset 1d
          ) < 30
          or max without (state) (rankbound_monitor_state{state="too_little_data"}) == 1
          and rankbound_monitor_floor offset 1d
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.monitor }} gets too few labelled rows to be judged."

      - alert: RankboundLabelsStale
        expr: max without (state) (rankbound_monitor_state{state="stale_labels"}) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Labels have stopped coming to {{ $labels.monitor }}."

      - alert: RankboundNoRecentRows
        expr: max without (state) (rankbound_monitor_state{state="no_recent_rows"}) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Scores have stopped coming to {{ $labels.monitor }}."

      # When the service is gone, so are the series that the rules above look at.
      - alert: RankboundDown
        expr: up{job="rankbound"} == 0 or absent(up{job="rankbound"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "rankbound does not answer, so no model is being watched."
