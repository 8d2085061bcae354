title: Both lists have a reliability of 0.6
based_on: ../studies/cooperation-corrected.yaml
preferences:
  r:
    reliability: 0.6
  delta:
    reliability: 0.6
