title: A plan
author: Model risk
confidence: 0.9
joint: true
sign-off: [Validator, Owner]
comments: >
  One paragraph.

  Another.
defaults: {file: a.csv, score: a}
checks:
  - name: Gates
    evaluate: &gates
      at-least: 0.6
      threshold: [0.3, 0.5]
      require: {sensitivity: 0.5}
      by: kind
  - evaluate: *gates
  - evaluate: {calibration: true, net-benefit: 0.2, where: {kind: x}, prevalence: 0.1}
  - compare:
      score: [a, b]
      margin: 0.01
