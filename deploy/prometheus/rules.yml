# Every replica reports every monitor, so the rules take them together. While no replica can be
# scraped or reaches its database, the monitors have no series. The clauses on ALERTS keep a firing
# alert from being resolved by that.
groups:
  - name: rankbound
    rules:
      # The service has weighed the evidence already, so the first three rules do not wait.
      - alert: RankboundAucBelowFloor
        expr: >
          max by (monitor, segment, version) (
            rankbound_monitor_auc_alarm == 1 unless rankbound_monitor_alarm_acknowledged == 1
            or ALERTS{alertname="RankboundAucBelowFloor", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        labels:
          severity: critical
        annotations:
          summary: "The AUC of {{ $labels.monitor }} has fallen below its floor."

      - alert: RankboundLimitPassed
        expr: >
          max by (monitor, segment, version, figure, side) (
            rankbound_monitor_limit_alarm == 1
            unless ignoring (figure, side) rankbound_monitor_alarm_acknowledged == 1
            or ALERTS{alertname="RankboundLimitPassed", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        labels:
          severity: critical
        annotations:
          summary: >-
            The {{ $labels.figure }} of {{ $labels.monitor }} has passed its {{ $labels.side }}.

      - alert: RankboundScoreShift
        expr: >
          max by (monitor, segment, version) (
            rankbound_monitor_score_shift == 1 unless rankbound_monitor_alarm_acknowledged == 1
            or ALERTS{alertname="RankboundScoreShift", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        labels:
          severity: critical
        annotations:
          summary: "The scores of {{ $labels.monitor }} have shifted, or many are missing."

      - alert: RankboundSelectiveLabels
        expr: >
          max by (monitor) (
            rankbound_monitor_state{state="selective_labels"} == 1
            or ALERTS{alertname="RankboundSelectiveLabels", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The labels of {{ $labels.monitor }} follow the score, and hide its true AUC."

      - alert: RankboundAucMayHaveFallen
        expr: >
          max by (monitor, state) (
            rankbound_monitor_state{state=~"suspected_fall|warning"} == 1
            or ALERTS{alertname="RankboundAucMayHaveFallen", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The AUC of {{ $labels.monitor }} looks low ({{ $labels.state }})."

      # With so few rows the alarm cannot fire in good time. Tune the span and the count.
      - alert: RankboundTooLittleData
        expr: >
          min by (monitor) (
            max by (monitor, class) (rankbound_monitor_rows{segment="", class!="unlabelled"})
            - max by (monitor, class) (rankbound_monitor_rows{segment=""} offset 1d)
          ) < 30
          or max by (monitor) (rankbound_monitor_state{state="too_little_data"}) == 1
          and on (monitor) rankbound_monitor_floor offset 1d
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.monitor }} gets too few labelled rows to be judged."

      - alert: RankboundLabelsStale
        expr: >
          max by (monitor) (
            rankbound_monitor_state{state="stale_labels"} == 1
            or ALERTS{alertname="RankboundLabelsStale", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Labels have stopped coming to {{ $labels.monitor }}."

      - alert: RankboundNoRecentRows
        expr: >
          max by (monitor) (
            rankbound_monitor_state{state="no_recent_rows"} == 1
            or ALERTS{alertname="RankboundNoRecentRows", alertstate="firing"}
            unless on () rankbound_store_up == 1
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Scores have stopped coming to {{ $labels.monitor }}."

      - alert: RankboundDown
        expr: max by (job) (up{job="rankbound"}) == 0 or absent(up{job="rankbound"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "rankbound does not answer, so no model is being watched."

      - alert: RankboundDatabaseDown
        expr: max(rankbound_store_up) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "rankbound cannot reach its database, so no model is being watched."

      - alert: RankboundReplicaDown
        expr: up{job="rankbound"} == 0 and on (job) max by (job) (up) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The replica {{ $labels.instance }} does not answer."

      - alert: RankboundMonitorSetAside
        expr: max by (monitor) (rankbound_monitor_set_aside)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.monitor }} is damaged or too large, and is not being watched."
