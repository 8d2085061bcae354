title: "Undo erratum 5: men against women"
based_on: ../studies/trust_binary-published.yaml
effects: null
