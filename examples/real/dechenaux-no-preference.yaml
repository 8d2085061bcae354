# Bids over 40 periods in 16 matching groups, half in a lottery contest and half in an all-pay
# auction. Everyone gets their own slopes on alpha, Type and Period.
# Data: Dechenaux and Mago (2023), "Contests with revisions".
title: Bids in contests
data: ../../../shared/real/dechenaux/data.csv
id: subjectid
derive:
  all_pay: sessionid > 8
formula: x ~ all_pay + alpha + Type + Period + (1 | sessionid)
family: linear
