title: "Reading 9: Task H is the switching row"
based_on: ../studies/competition-corrected.yaml
keep: task_h > 0  # no row is numbered 0; the table of results says if this drops anyone
preferences:
  r:
    coding: switch_row
