# Can a cytologist's grade of cell size, from 1 to 10, stand as a test for malignancy?
title: Uniformity of cell size as a test for breast cancer
defaults:
  file: ../../../tests/data/uci/breast_cancer.csv
  label: Class
  positive: malignant
  score: Cell.size
  subject: Id  # Some patients gave several samples.
checks:
  - name: It tells malignant from benign
    evaluate:
      at-least: 0.9
  - name: A grade of 3 or more catches nine in ten
    evaluate:
      threshold: 3
      prevalence: 0.1
      require: {sensitivity: 0.9, specificity: 0.8}
  - name: A cut-off that rules cancer in
    evaluate:
      min-specificity: 0.95
  - name: It is no worse than clump thickness
    compare:
      score: [Cell.size, Cl.thickness]
      margin: 0
