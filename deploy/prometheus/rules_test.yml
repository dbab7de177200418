rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: the alarm alerts until it is acknowledged
    interval: 1m
    input_series:
      - {series: 'rankbound_monitor_alarm{monitor="fraud"}', values: 0 0 1 1 1}
      - {series: 'rankbound_monitor_alarm_acknowledged{monitor="fraud"}', values: 0 0 0 0 1}
    alert_rule_test:
      - {eval_time: 1m, alertname: RankboundAucBelowFloor, exp_alerts: []}
      - eval_time: 2m
        alertname: RankboundAucBelowFloor
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud}
            exp_annotations: {summary: The AUC of fraud has fallen below its floor.}
      - {eval_time: 4m, alertname: RankboundAucBelowFloor, exp_alerts: []}

  - name: a monitor short of positives alerts once it is a day old
    interval: 5m
    input_series:
      - {series: 'rankbound_monitor_rows_total{monitor="thin",class="positive"}', values: 5x320}
      - {series: 'rankbound_monitor_rows_total{monitor="thin",class="negative"}', values: 0+9x320}
      - {series: 'rankbound_monitor_floor{monitor="thin"}', values: 0.8x320}
      - {series: 'rankbound_monitor_rows_total{monitor="busy",class="positive"}', values: 0+1x320}
      - {series: 'rankbound_monitor_rows_total{monitor="busy",class="negative"}', values: 0+9x320}
      - {series: 'rankbound_monitor_rows_total{monitor="busy",class="unlabelled"}', values: 0x320}
      - {series: 'rankbound_monitor_floor{monitor="busy"}', values: 0.8x320}
    alert_rule_test:
      - {eval_time: 12h, alertname: RankboundTooLittleData, exp_alerts: []}
      - eval_time: 26h
        alertname: RankboundTooLittleData
        exp_alerts:
          - exp_labels: {severity: warning, monitor: thin}
            exp_annotations: {summary: thin got fewer than 30 rows of one class in a day.}

  - name: labels are stale once the wait has passed
    interval: 5m
    input_series:
      - {series: 'rankbound_monitor_last_label_timestamp_seconds{monitor="stuck"}', values: 0x40}
      - {series: 'rankbound_monitor_wait_seconds{monitor="stuck"}', values: 7200x40}
      - {series: 'rankbound_monitor_last_label_timestamp_seconds{monitor="ok"}', values: 0+300x40}
      - {series: 'rankbound_monitor_wait_seconds{monitor="ok"}', values: 0x40}
    alert_rule_test:
      - {eval_time: 2h, alertname: RankboundLabelsStale, exp_alerts: []}
      - eval_time: 3h
        alertname: RankboundLabelsStale
        exp_alerts:
          - exp_labels: {severity: warning, monitor: stuck}
            exp_annotations: {summary: Labels have stopped coming to stuck.}

  - name: a dead service alerts, and so does a target that has vanished
    interval: 1m
    input_series:
      - {series: 'up{job="rankbound"}', values: 1 1 0 0 0 0 stale}
    alert_rule_test:
      - {eval_time: 3m, alertname: RankboundDown, exp_alerts: []}
      - eval_time: 5m
        alertname: RankboundDown
        exp_alerts: &down
          - exp_labels: {severity: critical, job: rankbound}
            exp_annotations: {summary: "rankbound does not answer, so no model is being watched."}
      - {eval_time: 20m, alertname: RankboundDown, exp_alerts: *down}
