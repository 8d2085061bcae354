// The steps of the sum over nodes. Its gradient is written out: the gradient of the log of a sum is
// the mean of its terms' log gradients under the nodes' posterior weights.
//
// A cell is one row at one of its person's nodes. Cells lie row by row, as rows of `term`: the
// chance of the row's outcome or its log, and the log's derivatives in the lower and upper bound.

matrix normal_terms(int link, matrix bound, matrix predictor, matrix regressor, int cells,
                    array[] int first_node, array[] int nodes, array[] int first_row) {
  matrix[cells, 3] term;
  int cell = 0;
  for (i in 1 : size(nodes)) {
    for (r in first_row[i] : (first_row[i + 1] - 1)) {
      for (k in first_node[i] : (first_node[i] + nodes[i] - 1)) {
        real eta = predictor[r, 1];
        for (h in 1 : cols(regressor)) {
          eta += predictor[r, 1 + h] * regressor[k, h];
        }
        cell += 1;
        real lower_end = bound[r, 1] - eta;
        real upper_end = bound[r, 2] - eta;
        real log_p = link == NORMAL() ? normal_log_chance(lower_end, upper_end)
                     : approximate_log_chance(lower_end, upper_end);
        term[cell, 1] = log_p;
        term[cell, 2] = lower_end == upper_end ? 0 : -normal_score(link, -lower_end, log_p);
        term[cell, 3] = lower_end == upper_end ? -upper_end : normal_score(link, upper_end, log_p);
      }
    }
  }
  return term;
}

// exp(x), kept within a range in which two such odds can be multiplied.
real odds_of(real x) {
  return exp(x > 300 ? 300 : x < -300 ? -300 : x);
}

// A cell's odds are its row's times its node's, which serve a run of rows with the same slopes.
matrix logistic_terms(matrix bound, matrix predictor, matrix regressor, int cells,
                      array[] int first_node, array[] int nodes, array[] int first_row) {
  matrix[cells, 3] term;
  matrix[max(nodes), 2] node_odds;
  int cell = 0;
  for (i in 1 : size(nodes)) {
    for (r in first_row[i] : (first_row[i + 1] - 1)) {
      int same = r > 1 && (r > first_row[i] || first_node[i] == first_node[i - 1]);
      for (h in 2 : cols(predictor)) {
        same = same && predictor[r, h] == predictor[r - 1, h];
      }
      for (k in 1 : (same ? 0 : nodes[i])) {
        real shift = 0;
        for (h in 1 : cols(regressor)) {
          shift += predictor[r, 1 + h] * regressor[first_node[i] + k - 1, h];
        }
        node_odds[k, 2] = odds_of(shift);
        node_odds[k, 1] = 1 / node_odds[k, 2];
      }
      real below = is_inf(bound[r, 1]) ? 0 : odds_of(bound[r, 1] - predictor[r, 1]);
      real above = is_inf(bound[r, 2]) ? 0 : odds_of(predictor[r, 1] - bound[r, 2]);
      for (k in 1 : nodes[i]) {
        real not_below = logistic_chance_within(below * node_odds[k, 1]);
        real not_above = logistic_chance_within(above * node_odds[k, 2]);
        term[cell + k, 1] = not_below * not_above;
        term[cell + k, 2] = not_below - 1;
        term[cell + k, 3] = 1 - not_above;
      }
      cell += nodes[i];
    }
  }
  return term;
}

// The largest log weight of each person's stratum, and the entries' weights relative to it.
tuple(vector, vector) scaled_exp(vector log_weight, array[] int first_entry, array[] int nodes) {
  vector[size(nodes)] largest;
  vector[rows(log_weight)] relative;
  real top;
  for (i in 1 : size(nodes)) {
    if (i == 1 || first_entry[i] != first_entry[i - 1]) {
      top = negative_infinity();
      for (k in first_entry[i] : (first_entry[i] + nodes[i] - 1)) {
        top = log_weight[k] > top ? log_weight[k] : top;
      }
      for (k in first_entry[i] : (first_entry[i] + nodes[i] - 1)) {
        relative[k] = log_weight[k] - top;
      }
    }
    largest[i] = top;
  }
  return (largest, exp(relative));
}

// These two give each person's weights, population times answers times outcomes, one person after
// another. Each person's are scaled, and the scalar returned is the log of what was taken out.
tuple(real, vector) weights_from_logs(matrix term, vector log_weight, array[] int first_entry,
                                      array[] int nodes, array[] int first_row,
                                      array[] int person_copies, array[] int row_copies) {
  vector[sum(nodes)] weight;
  real log_scale = 0;
  int before = 0;
  int cell = 0;
  for (i in 1 : size(nodes)) {
    real largest = negative_infinity();
    for (k in 1 : nodes[i]) {
      real total = log_weight[first_entry[i] + k - 1];
      for (r in first_row[i] : (first_row[i + 1] - 1)) {
        total += row_copies[r] * term[cell + (r - first_row[i]) * nodes[i] + k, 1];
      }
      weight[before + k] = total;
      largest = total > largest ? total : largest;
    }
    for (k in (before + 1) : (before + nodes[i])) {
      weight[k] -= largest;
    }
    log_scale += person_copies[i] * largest;
    before += nodes[i];
    cell += (first_row[i + 1] - first_row[i]) * nodes[i];
  }
  return (log_scale, exp(weight));
}

tuple(real, vector) weights_from_chances(matrix term, vector log_weight, array[] int first_entry,
                                         array[] int nodes, array[] int first_row,
                                         array[] int person_copies, array[] int row_copies) {
  vector[sum(nodes)] weight;
  vector[size(nodes)] largest;
  vector[rows(log_weight)] scaled;
  (largest, scaled) = scaled_exp(log_weight, first_entry, nodes);
  real log_scale = 0;
  int before = 0;
  int cell = 0;
  for (i in 1 : size(nodes)) {
    int factors = 0;
    log_scale += person_copies[i] * largest[i];
    for (k in 1 : nodes[i]) {
      weight[before + k] = scaled[first_entry[i] + k - 1];
    }
    for (r in first_row[i] : (first_row[i + 1] - 1)) {
      for (copy in 1 : row_copies[r]) {
        for (k in 1 : nodes[i]) {
          weight[before + k] *= term[cell + k, 1];
        }
        factors += 1;
        if (factors % 16 == 0) {  // a long panel would underflow
          real total = sum(segment(weight, before + 1, nodes[i]));
          weight[(before + 1) : (before + nodes[i])] /= total;
          log_scale += person_copies[i] * log(total);
        }
      }
      cell += nodes[i];
    }
    before += nodes[i];
  }
  return (log_scale, weight);
}

// The log of everyone's sums, its derivative in each entry's log weight, and for each person the
// factor that turns their weights into posterior ones, times their copies.
tuple(real, vector, vector) sum_weights(vector weight, int n_entries, array[] int first_entry,
                                        array[] int nodes, array[] int person_copies) {
  vector[n_entries] d_log_weight = zeros_vector(n_entries);
  vector[size(nodes)] factor;
  real value = 0;
  real product = 1;  // of sums not yet in `value`: one logarithm serves many people
  int before = 0;
  for (i in 1 : size(nodes)) {
    real total = 0;
    for (k in (before + 1) : (before + nodes[i])) {
      total += weight[k];
    }
    if (person_copies[i] == 1 && total > 1e-50 && product > 1e-200 && product < 1e200) {
      product *= total;
    } else {
      value += person_copies[i] * log(total) + log(product);
      product = 1;
    }
    factor[i] = person_copies[i] / total;
    real own_factor = factor[i];
    for (k in 1 : nodes[i]) {
      d_log_weight[first_entry[i] + k - 1] += own_factor * weight[before + k];
    }
    before += nodes[i];
  }
  return (value + log(product), d_log_weight, factor);
}

// For each row, the derivatives in its predictor, its slopes, and then its two bounds.
matrix row_gradients(matrix term, vector weight, vector factor, matrix regressor,
                     array[] int first_node, array[] int nodes, array[] int first_row,
                     array[] int row_copies) {
  int H = cols(regressor);
  matrix[size(row_copies), H + 3] d_row;
  int before = 0;
  int cell = 0;
  for (i in 1 : size(nodes)) {
    for (r in first_row[i] : (first_row[i + 1] - 1)) {
      real scale = factor[i] * row_copies[r];
      real d_lower = 0;
      real d_upper = 0;
      for (k in 1 : nodes[i]) {
        d_lower += weight[before + k] * term[cell + k, 2];
        d_upper += weight[before + k] * term[cell + k, 3];
      }
      for (h in 1 : H) {
        real d_slope = 0;
        for (k in 1 : nodes[i]) {
          d_slope -= weight[before + k] * (term[cell + k, 2] + term[cell + k, 3])
                     * regressor[first_node[i] + k - 1, h];
        }
        d_row[r, 1 + h] = scale * d_slope;
      }
      d_row[r, 1] = -scale * (d_lower + d_upper);
      d_row[r, H + 2] = scale * d_lower;
      d_row[r, H + 3] = scale * d_upper;
      cell += nodes[i];
    }
    before += nodes[i];
  }
  return d_row;
}

// The derivatives in the regressors, where each person has sampled nodes of their own.
vector regressor_gradient(matrix term, vector weight, vector factor, matrix predictor,
                          array[] int first_node, array[] int nodes, array[] int first_row,
                          array[] int row_copies) {
  int H = cols(predictor) - 1;
  matrix[rows(weight), H] gradient = rep_matrix(0, rows(weight), H);
  int cell = 0;
  for (i in 1 : size(nodes)) {
    for (r in first_row[i] : (first_row[i + 1] - 1)) {
      for (k in first_node[i] : (first_node[i] + nodes[i] - 1)) {
        cell += 1;
        real d_eta = -factor[i] * row_copies[r] * weight[k] * (term[cell, 2] + term[cell, 3]);
        for (h in 1 : H) {
          gradient[k, h] += d_eta * predictor[r, 1 + h];
        }
      }
    }
  }
  return to_vector(gradient);
}

// All the steps: the log likelihood, and its derivatives by entry, by row and by sampled node.
tuple(real, vector, matrix, vector) sum_over_nodes(
    int link, matrix bound, array[] int row_copies, matrix predictor, vector log_weight,
    matrix regressor, int sampled, array[] int first_entry, array[] int first_node,
    array[] int nodes, array[] int first_row, array[] int copies) {
  int cells = 0;
  for (i in 1 : size(nodes)) {
    cells += nodes[i] * (first_row[i + 1] - first_row[i]);
  }
  matrix[cells, 3] term = link == LOGISTIC()
      ? logistic_terms(bound, predictor, regressor, cells, first_node, nodes, first_row)
      : normal_terms(link, bound, predictor, regressor, cells, first_node, nodes, first_row);

  real log_scale;
  vector[sum(nodes)] weight;
  (log_scale, weight) = link == LOGISTIC()
      ? weights_from_chances(term, log_weight, first_entry, nodes, first_row, copies, row_copies)
      : weights_from_logs(term, log_weight, first_entry, nodes, first_row, copies, row_copies);

  real value;
  vector[rows(log_weight)] d_log_weight;
  vector[size(nodes)] factor;
  (value, d_log_weight, factor) = sum_weights(weight, rows(log_weight), first_entry, nodes, copies);
  return (log_scale + value, d_log_weight,
          row_gradients(term, weight, factor, regressor, first_node, nodes, first_row, row_copies),
          sampled ? regressor_gradient(term, weight, factor, predictor, first_node, nodes, first_row,
                                       row_copies)
                  : zeros_vector(0));
}
