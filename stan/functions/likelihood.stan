// The sum over nodes as a whole. It runs on plain numbers, which is many times cheaper than
// autodiff, and `tangent` hands its value and gradient to the sampler.

// A function's value, carrying its gradient with respect to each piece of `point`.
real tangent(tuple(real, array[] vector) value_and_gradient, array[] vector point) {
  real total = value_and_gradient.1;
  for (piece in 1 : size(point)) {
    real along = dot_product(value_and_gradient.2[piece], point[piece]);
    total += along - without_gradient(along);
  }
  return total;
}

// A node with a huge regressor makes a small step in the density where its slope changes sign. The
// step's own gradient would fling a trajectory away, so it is limited. The density stays exact, and
// the sampler is valid under any force that depends on position alone.
vector limited(vector gradient, vector limit) {
  vector[rows(gradient)] within = gradient;
  for (k in 1 : rows(limit)) {
    within[k] = gradient[k] > limit[k] ? limit[k] : gradient[k] < -limit[k] ? -limit[k] : gradient[k];
  }
  return within;
}

// Totals by `index`, or nothing if `n` is 0.
vector sum_by(vector x, array[] int index, int n) {
  vector[n] total = zeros_vector(n);
  real run = 0;  // of neighbours with one index, kept out of memory
  for (k in 1 : (n ? rows(x) : 0)) {
    run += x[k];
    if (k == rows(x) || index[k + 1] != index[k]) {
      total[index[k]] += run;
      run = 0;
    }
  }
  return total;
}

// Each entry's value less its stratum's location.
matrix deviations(matrix location, data matrix value, array[] int stratum) {
  matrix[rows(value), cols(value)] deviation;
  for (p in 1 : cols(value)) {
    for (k in 1 : rows(value)) {
      deviation[k, p] = value[k, p] - location[stratum[k], p];
    }
  }
  return deviation;
}

// From the derivatives in the entries' log weights to those in the location, precision and df.
tuple(vector, vector, vector) population_gradients(vector d_log_weight, matrix deviation,
                                                   vector distance, vector kernel, matrix precision,
                                                   vector df, array[] int stratum) {
  int P = rows(precision);
  int strata = stratum[size(stratum)];
  vector[rows(distance)] influence = d_log_weight;
  vector[rows(df)] d_df;
  matrix[strata, P] by_stratum = rep_matrix(0, strata, P);
  matrix[P, P] d_precision = rep_matrix(0, P, P);
  if (rows(df)) {  // a Student-t pulls less on distant nodes than a normal does
    influence = d_log_weight .* ((df[1] + P) ./ (df[1] + distance));
    d_df[1] = dot_product(d_log_weight, kernel) / (df[1] + P)
              + 0.5 * dot_product(influence, distance) / df[1];
  }
  for (a in 1 : cols(deviation)) {
    by_stratum[ : , a] = sum_by(influence .* col(deviation, a), stratum, strata);
    for (b in 1 : P) {
      d_precision[a, b] = -0.5 * dot_product(influence .* col(deviation, a), col(deviation, b));
    }
  }
  return (to_vector(by_stratum * precision), to_vector(d_precision), d_df);
}

// The log likelihood, and its gradient in each of the first eight arguments. The tuples hold data,
// under the names that the functions below give them.
tuple(real, array[] vector) log_likelihood(
    vector beta, matrix effect, vector unit, matrix location, matrix precision, vector df,
    vector log_weight, matrix sampled_regressor, vector beta_limit,
    data tuple(matrix, array[] int, matrix, array[,] int) design,
    data tuple(int, matrix, array[,] int, array[] int) observed,
    data tuple(matrix, array[] int, array[] int, vector, matrix) nodes,
    data tuple(array[] int, array[] int, array[] int, array[] int, array[] int) people) {
  int sampled = rows(sampled_regressor) > 0;
  int H = cols(nodes.5);
  matrix[rows(nodes.1), cols(nodes.1)] deviation = deviations(location, nodes.1, nodes.2);
  vector[rows(deviation)] distance = squared_distance(deviation, precision);
  vector[rows(deviation)] kernel = log_kernel(distance, df, rows(precision));
  vector[rows(deviation)] entry_weight = nodes.4 + kernel;
  if (rows(log_weight)) {
    entry_weight += log_weight[nodes.3];
  }

  real value;
  vector[rows(deviation)] d_entry;
  matrix[rows(design.1), H + 3] d_row;
  vector[num_elements(sampled_regressor)] d_regressor;
  (value, d_entry, d_row, d_regressor) = sum_over_nodes(
      observed.1, scaled_bounds(unit, observed.2, observed.3), observed.4,
      predictors(beta, effect, H, design.1, design.2, design.3, design.4), entry_weight,
      sampled ? sampled_regressor : nodes.5, sampled, people.1, people.2, people.3, people.4,
      people.5);

  vector[num_elements(location)] d_location;
  vector[num_elements(precision)] d_precision;
  vector[rows(df)] d_df;
  (d_location, d_precision, d_df) = population_gradients(d_entry, deviation, distance, kernel,
                                                         precision, df, nodes.2);
  return (value,
          {limited(beta_gradient(d_row, design.1, design.2), beta_limit),
           effect_gradient(d_row, dims(effect), design.3, design.4),
           unit_gradient(d_row, rows(unit), observed.2, observed.3), d_location, d_precision, d_df,
           sum_by(d_entry, nodes.3, rows(log_weight)), d_regressor});
}
