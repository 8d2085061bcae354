// Nodes that are sampled: one number for each person and preference places all of their nodes.

// The nodes' values on the population's scale, and their log Jacobians. A position is mapped onto a
// cell through the quantiles of a logistic stand-in for the population, so that it is nearly
// standard logistic however narrow either of them is.
tuple(matrix, vector) sampled_nodes(matrix position, matrix location, vector spread,
                                    int heavy_tails, array[] int person, data matrix cell_lower,
                                    data matrix cell_upper) {
  matrix[size(person), cols(position)] value;
  vector[size(person)] log_jacobian = rep_vector(sum(log(spread)), size(person));
  for (p in 1 : cols(position)) {
    real unit = heavy_tails ? spread[p] : spread[p] / 1.7;
    for (k in 1 : size(person)) {
      real centre = location[person[k], p];
      real a = (cell_lower[k, p] - centre) / unit;
      real b = (cell_upper[k, p] - centre) / unit;
      if (heavy_tails) {
        a = asinh(a);
        b = asinh(b);
      }
      real lifted = position[person[k], p] + log1p_exp(a);
      real start = lifted - log1p_exp(-b);
      real push_up = log1p_exp(a - start);
      real push_down = log1p_exp(lifted - log1p_exp(b));
      real y = start + push_up - push_down;
      value[k, p] = centre + unit * (heavy_tails ? sinh(y) : y);
      log_jacobian[k] += log1m_exp(a - b) - push_up - push_down + (heavy_tails ? log(cosh(y)) : 0);
    }
  }
  return (value, log_jacobian);
}

// What enters the formula. The forms are: 1 the value itself, 2 its exponential, 3 one less that.
matrix regressors_at(matrix value, array[] int preference, array[] int form,
                     array[] int squared) {
  matrix[rows(value), size(form)] regressor;
  for (h in 1 : size(form)) {
    for (k in 1 : rows(value)) {
      real z = value[k, preference[h]];
      regressor[k, h] = form[h] == 1 ? z : form[h] == 2 ? exp(z) : 1 - exp(z);
      if (squared[h]) {
        regressor[k, h] = square(regressor[k, h]);
      }
    }
  }
  return regressor;
}
