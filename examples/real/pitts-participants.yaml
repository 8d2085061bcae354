# Coffee growers in Chiapas share a harvest between a certain and an uncertain price, 60 times.
# Data: Pitts, Boyd and Storer (2025), doi:10.1111/agec.70051;
# the folder data/ in github.com/spittssj/ChiapasExperimentReplication.
title: Always selling the whole harvest at the certain price
data: ../../../shared/real/pitts/master_participants_reduced.dta
id: clave
formula: cs_extensive ~ r + extra2 + female + edad + ya_member
family: probit
preferences:
  r:
    task: eckel_grossman
    column: lottery
    gambles: [[10000, 10000], [7500, 15000], [5000, 20000], [2500, 25000], [0, 30000]]
