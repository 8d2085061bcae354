# The chapter's third example, on another sample and with the bomb task.
# Data: Beaud, Sun and Willinger (2026), doi:10.1016/j.econlet.2025.112774;
# Data/data.csv in github.com/yujiangsun0209/Exposure-to-BR_Suppl.
title: Saying that most people can be trusted
data: ../../../shared/real/beaud/data.csv
id: participant
derive:
  male: gender == 1
  age: 2025 - year_of_birth  # in the year of publication; another year moves only the constants
formula: confiance_autres ~ log(1 - r) + study_level + politique + male + age
family: logit
preferences:
  r:
    task: bret
    column: bret_boxes_collected
    boxes: 100
    dominated: keep  # all 100 boxes earn nothing for sure, and count as 99
    population:
      distribution: student_t  # of log(1 - r)
