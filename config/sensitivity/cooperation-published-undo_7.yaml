title: "Undo erratum 7: covariates as numbers"
based_on: ../studies/cooperation-published.yaml
data: ../../results/cleaned/cooperation.csv
