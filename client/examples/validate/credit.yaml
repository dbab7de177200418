# A validation of a one-line rating, the state of the checking account, on the German credit data.
title: Validation of the checking-account rating
defaults:
  file: german.csv
  label: risk
  positive: 0  # A bad loan.
  score: checking_account
  grades: [not_known, rich, moderate, little]
checks:
  - name: Discrimination, and no fall from the approved AUC
    evaluate:
      initial-auc: 0.72
      require: {gini: 0.3, auc-change: -0.06}
      by: housing
  - name: Declining from "moderate" on, at a default rate of 5%
    evaluate:
      threshold-grade: moderate
      prevalence: 0.05
      require: {sensitivity: 0.7}
      gains: true
  - name: The challenger, the loan's duration, is no worse
    compare:
      score: [duration, checking_account]
      margin: 0.02
  - name: It ranks women about as well as men
    compare:
      between: sex=female,male
      margin: 0.05
