title: "Undo erratum 2: exact probit"
based_on: ../studies/competition-published.yaml
family: probit
