title: The list has a reliability of 0.4
based_on: ../studies/competition-corrected.yaml
preferences:
  r:
    reliability: 0.4
