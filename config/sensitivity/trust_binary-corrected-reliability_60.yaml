title: The stake has a reliability of 0.6
based_on: ../studies/trust_binary-corrected.yaml
preferences:
  r:
    reliability: 0.6
