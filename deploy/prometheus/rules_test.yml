rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: the alarm alerts until it is acknowledged
    interval: 1m
    input_series:
      - {series: 'rankbound_monitor_auc_alarm{monitor="fraud"}', values: 0 0 1 1 1}
      - {series: 'rankbound_monitor_alarm_acknowledged{monitor="fraud"}', values: 0 0 0 0 1}
      - &store_up {series: rankbound_store_up, values: 1x9}
    alert_rule_test:
      - {eval_time: 1m, alertname: RankboundAucBelowFloor, exp_alerts: []}
      - eval_time: 2m
        alertname: RankboundAucBelowFloor
        exp_alerts:
          - exp_labels: {severity: critical, monitor: fraud}
            exp_annotations: {summary: The AUC of fraud has fallen below its floor.}
      - {eval_time: 4m, alertname: RankboundAucBelowFloor, exp_alerts: []}

  - name: a limit and a shift alert under their own names until they are acknowledged
    interval: 1m
    input_series:
      - series: 'rankbound_monitor_limit_alarm{monitor="m",figure="sensitivity",side="floor"}'
        values: 0 1 1
      - {series: 'rankbound_monitor_alarm{monitor="m"}', values: 0 1 1}
      - {series: 'rankbound_monitor_auc_alarm{monitor="m"}', values: 0 0 0}
      - {series: 'rankbound_monitor_alarm_acknowledged{monitor="m"}', values: 0 0 1}
      - series: 'rankbound_monitor_score_shift{monitor="m",segment="v2",version="v2"}'
        values: 0 1 1 1
      - series: 'rankbound_monitor_alarm_acknowledged{monitor="m",segment="v2",version="v2"}'
        values: 0 0 0 1
      - *store_up
    alert_rule_test:
      - {eval_time: 1m, alertname: RankboundAucBelowFloor, exp_alerts: []}
      - eval_time: 1m
        alertname: RankboundLimitPassed
        exp_alerts:
          - exp_labels: {severity: critical, monitor: m, figure: sensitivity, side: floor}
            exp_annotations: {summary: The sensitivity of m has passed its floor.}
      - {eval_time: 2m, alertname: RankboundLimitPassed, exp_alerts: []}
      - eval_time: 2m
        alertname: RankboundScoreShift
        exp_alerts:
          - exp_labels: {severity: critical, monitor: m, segment: v2, version: v2}
            exp_annotations: {summary: "The scores of m have shifted, or many are missing."}
      - {eval_time: 3m, alertname: RankboundScoreShift, exp_alerts: []}

  - name: an alarm lasts through failed scrapes and a lost database, and ends when it is seen to
    interval: 1m
    input_series:
      - {series: 'rankbound_monitor_auc_alarm{monitor="m"}', values: 1 1 stale _x27 0}
      - {series: rankbound_store_up, values: 1 1 stale _x12 0x14 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: RankboundAucBelowFloor
        exp_alerts: &held
          - exp_labels: {severity: critical, monitor: m}
            exp_annotations: {summary: The AUC of m has fallen below its floor.}
      - {eval_time: 14m, alertname: RankboundAucBelowFloor, exp_alerts: *held}
      - {eval_time: 29m, alertname: RankboundAucBelowFloor, exp_alerts: *held}
      - {eval_time: 30m, alertname: RankboundAucBelowFloor, exp_alerts: []}

  - name: a monitor short of positives alerts once it is a day old
    interval: 5m
    input_series:
      - {series: 'rankbound_monitor_rows{monitor="thin",class="positive"}', values: 5x320}
      - {series: 'rankbound_monitor_rows{monitor="thin",class="negative"}', values: 0+9x320}
      - {series: 'rankbound_monitor_floor{monitor="thin"}', values: 0.8x320}
      - {series: 'rankbound_monitor_rows{monitor="busy",class="positive"}', values: 0+1x320}
      - {series: 'rankbound_monitor_rows{monitor="busy",class="negative"}', values: 0+9x320}
      - {series: 'rankbound_monitor_rows{monitor="busy",class="unlabelled"}', values: 0x320}
      - {series: 'rankbound_monitor_floor{monitor="busy"}', values: 0.8x320}
      - {series: 'rankbound_monitor_state{monitor="apart",state="too_little_data"}', values: 1x320}
      - {series: 'rankbound_monitor_floor{monitor="apart"}', values: 0.8x320}
    alert_rule_test:
      - {eval_time: 12h, alertname: RankboundTooLittleData, exp_alerts: []}
      - eval_time: 26h
        alertname: RankboundTooLittleData
        exp_alerts:
          - exp_labels: {severity: warning, monitor: thin}
            exp_annotations: {summary: thin gets too few labelled rows to be judged.}
          - exp_labels: {severity: warning, monitor: apart}
            exp_annotations: {summary: apart gets too few labelled rows to be judged.}

  - name: each lesser state has its alert, once it has lasted
    interval: 5m
    input_series:
      - {series: 'rankbound_monitor_state{monitor="m",state="stale_labels"}', values: 1x9}
      - {series: 'rankbound_monitor_state{monitor="m",state="no_recent_rows"}', values: 1x9}
      - {series: 'rankbound_monitor_state{monitor="m",state="warning"}', values: 1x9}
      - {series: 'rankbound_monitor_state{monitor="m",state="selective_labels"}', values: 1x9}
      - {series: 'rankbound_monitor_state{monitor="m",state="suspected_fall"}', values: 0x9}
      - {series: 'rankbound_monitor_state{monitor="fine",state="stale_labels"}', values: 0x9}
      - {series: 'rankbound_monitor_state{monitor="fine",state="ok"}', values: 1x9}
    alert_rule_test:
      - {eval_time: 5m, alertname: RankboundLabelsStale, exp_alerts: []}
      - eval_time: 15m
        alertname: RankboundLabelsStale
        exp_alerts:
          - exp_labels: {severity: warning, monitor: m}
            exp_annotations: {summary: Labels have stopped coming to m.}
      - eval_time: 15m
        alertname: RankboundSelectiveLabels
        exp_alerts:
          - exp_labels: {severity: warning, monitor: m}
            exp_annotations: {summary: "The labels of m follow the score, and hide its true AUC."}
      - eval_time: 15m
        alertname: RankboundNoRecentRows
        exp_alerts:
          - exp_labels: {severity: warning, monitor: m}
            exp_annotations: {summary: Scores have stopped coming to m.}
      - eval_time: 15m
        alertname: RankboundAucMayHaveFallen
        exp_alerts:
          - exp_labels: {severity: warning, monitor: m, state: warning}
            exp_annotations: {summary: The AUC of m looks low (warning).}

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

  - name: replicas raise one alert between them, and one that is lost is only a warning
    interval: 1m
    input_series:
      - {series: 'rankbound_monitor_auc_alarm{monitor="m",instance="a"}', values: 1x20}
      - {series: 'rankbound_monitor_auc_alarm{monitor="m",instance="b"}', values: 1x20}
      - {series: 'up{job="rankbound",instance="a"}', values: 1x20}
      - {series: 'up{job="rankbound",instance="c"}', values: 0x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: RankboundAucBelowFloor
        exp_alerts:
          - exp_labels: {severity: critical, monitor: m}
            exp_annotations: {summary: The AUC of m has fallen below its floor.}
      - {eval_time: 15m, alertname: RankboundDown, exp_alerts: []}
      - eval_time: 15m
        alertname: RankboundReplicaDown
        exp_alerts:
          - exp_labels: {severity: warning, job: rankbound, instance: c}
            exp_annotations: {summary: The replica c does not answer.}

  - name: a lost database and a monitor that is set aside alert
    interval: 1m
    input_series:
      - {series: rankbound_store_up, values: 1 1 1 0 0 0 0}
      - {series: 'rankbound_monitor_set_aside{monitor="m"}', values: 1x6}
    alert_rule_test:
      - {eval_time: 2m, alertname: RankboundDatabaseDown, exp_alerts: []}
      - eval_time: 6m
        alertname: RankboundDatabaseDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: rankbound cannot reach its database, so no model is being watched.
      - eval_time: 6m
        alertname: RankboundMonitorSetAside
        exp_alerts:
          - exp_labels: {severity: critical, monitor: m}
            exp_annotations: {summary: "m is damaged or too large, and is not being watched."}
