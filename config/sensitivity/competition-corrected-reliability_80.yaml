title: The list has a reliability of 0.8
based_on: ../studies/competition-corrected.yaml
preferences:
  r:
    reliability: 0.8
