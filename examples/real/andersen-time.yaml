# A row for each decision: four lottery lists as measures of r, and six time lists as one.
# Data: Andersen, Harrison, Lau and Rutström (2008), "Eliciting risk and time preferences"; tmp.dta in
# github.com/agutieda/R-DEU at 8647f2c, divided into people, risk choices and time choices.
title: Discount rates per month, beside risk aversion
data: ../../../shared/real/andersen/people.csv
decisions: [../../../shared/real/andersen/risk.csv, ../../../shared/real/andersen/time.csv]
id: id
formula: delta ~ female + young + old + longedu
preferences:
  r:
    measures:
      first: &list
        task: holt_laury
        column: choice
        codes: {safe: a, risky: b, indifferent: i}
        safe: [Vprizea1, Vprizea2]
        risky: [Vprizeb1, Vprizeb2]
        chances: RowProbA
        inconsistent: mistakes
        where: Vprizeb2 == 100
      second: {<<: *list, where: Vprizeb2 == 500}
      third: {<<: *list, where: Vprizeb2 == 150}
      fourth: {<<: *list, where: Vprizeb2 == 50}
  delta:
    task: time_list
    column: choice
    codes: {sooner: a, later: b, indifferent: i}
    sooner: principal
    later: DelayedP
    delay: horizonM
    inconsistent: count  # over all six horizons, which few people rank by one rate
