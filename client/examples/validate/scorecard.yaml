title: Annual validation of the loan scorecard
author: Model validation unit
comments: >
  The scorecard gives each loan points, of which more is safer. The points decide its grade, and
  the master scale gives each grade a probability of default (PD).

  The limits are those of the validation policy, and were set before this year's outcomes were seen.
sign-off: [Validator, Head of model validation, Model owner]
joint: true
defaults:
  file: loans.csv
  score: points
  lower-is-positive: true
checks:
  - name: Discrimination
    evaluate:
      require: {gini: 0.55, ks: 0.35}
  - name: Discrimination in each region
    evaluate:
      require: {gini: 0.5}
      by: region
      every-segment: true
  - name: No fall from the development sample
    comments: The baseline is the test set of the development, on which nothing was fitted.
    compare:
      baseline: development.csv
      margin: 0.04
  - name: No fall from the approved AUC
    evaluate:
      initial-auc: 0.84
      require: {auc-change: -0.05}
  - name: The grades keep the ranking
    compare:
      score: [pd, points]
      lower-is-positive: false
      lower-is-positive-for: points
      margin: 0.03
  - name: Calibration by grade
    evaluate:
      score: pd
      lower-is-positive: false
      calibration-by: grade
      require: {observed-over-expected: <=1.25}
  - name: The cut-off at 610 points
    evaluate:
      threshold: 610
      require: {sensitivity: 0.5, share-flagged: <=0.25}
  - name: The model beats its challenger
    comments: The challenger is the model that this one replaced.
    compare:
      score: [score, old_score]
      lower-is-positive: false
      margin: 0
  - name: Young and old borrowers
    evaluate:
      require: {gini: 0.5}
      by: age:30,45,60
  - name: Stability of the population
    drift:
      baseline: development.csv
      grade: grade
      ignore: [label, score, old_score, pd]
      at-most: 0.6
      seed: 1  # Only so that this example repeats. Leave it out, and one is drawn.
