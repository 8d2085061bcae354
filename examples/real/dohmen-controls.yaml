title: The switching row, with controls
based_on: dohmen.yaml
formula: row ~ risk_attitude + female + age + height
