# Simulated rounds in a laboratory, with sessions, and an effect of r that bends.
title: Risk aversion and bids in a contest
data: data/contest.csv
id: subject
formula: bid ~ r + I(r**2) + high_prize + C(round) + (1 | session)
family: linear
preferences:
  r: {task: holt_laury, column: safe_choices, coding: safe_count}
effects:
  r: {from: 0.5, to: 1}
contrasts:
  Risk aversion at the highest bid: -r / (2 * I(r ** 2))
labels:
  bid: Bid
  r: Risk aversion
  high_prize: High prize
  high_prize=0: Low prize
  high_prize=1: High prize
table:
  fold: {Round dummies: round}
