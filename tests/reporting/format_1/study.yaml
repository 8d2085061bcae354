data: data.csv
formula: y ~ r
family: linear
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
sampling: {ess: 100, chains: 2}
