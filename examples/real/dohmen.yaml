# Does a survey question predict the row at which people give up a lottery for a sure sum? With the
# row as the preference, this is the interval regression of the paper's Table 2(b).
# Data: Dohmen, Falk, Huffman, Sunde, Schupp and Wagner (2011), doi:10.1111/j.1542-4774.2011.01015.x.
title: The switching row and stated willingness to take risks
data: ../../../shared/real/dohmen/data.csv
formula: row ~ risk_attitude
preferences:
  row: {task: interval, lower: row_lo, upper: row_hi}
