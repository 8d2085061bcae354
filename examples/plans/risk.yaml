# For `prefreg plan`: which task, and how many people, to find an effect of r on a binary choice?
title: Risk aversion and entering a contest
tasks:
  Holt-Laury: {task: holt_laury}
  Eckel-Grossman:
    task: eckel_grossman
    gambles: [[28, 28], [24, 36], [20, 44], [16, 52], [12, 60]]
  Two questions: {task: holt_laury, chances: [0.5, 0.8]}
people: [100, 200, 400]
population: {mean: 0.4, sd: 0.4}
outcome: {family: logit, intercept: 0}
effect: -1
replications: 50
