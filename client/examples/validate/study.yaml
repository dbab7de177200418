title: External validation of a model for relapse within five years
comments: >
  The model and its threshold of 0.3 were fixed before these patients were seen. The old model is
  the one in use today.
defaults:
  file: patients.csv
  label: relapsed
  event-time: years
  horizon: 5
  score: risk
checks:
  - name: Discrimination
    evaluate:
      require: {auc: 0.7, concordance: 0.7}
      by: hospital
  - name: Calibration
    evaluate:
      calibration: true
      require: {observed-over-expected: 0.8..1.25}
  - name: Treating from a risk of 0.3
    evaluate:
      threshold: 0.3
      net-benefit: 0.3
      require: {net-benefit: 0, net-benefit-over-all: 0}
  - name: Concordance against the old model
    compare:
      score: [risk, old_risk]
      figure: concordance
      margin: 0
  - name: Net benefit against the old model
    compare:
      score: [risk, old_risk]
      net-benefit: 0.3
