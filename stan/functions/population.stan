// The preferences' population: multivariate normal, or Student-t if `df` has an element.

// Squared Mahalanobis distances; deviation[p] holds preference p.
vector squared_distance(array[] vector deviation, matrix precision, int n) {
  vector[n] distance = zeros_vector(n);
  for (a in 1 : size(deviation)) {
    for (b in 1 : a) {
      distance += (a == b ? 1 : 2) * precision[a, b] * (deviation[a] .* deviation[b]);
    }
  }
  return distance;
}

// The part of the log density that differs between people.
vector population_kernel(vector distance, vector df, int P) {
  if (rows(df) == 0) {
    return -0.5 * distance;
  }
  return -0.5 * (df[1] + P) * log1p(distance / df[1]);
}

// The rest of it.
real population_constant(matrix cholesky, vector df) {
  int P = rows(cholesky);
  real constant = -sum(log(diagonal(cholesky)));
  if (rows(df) == 0) {
    return constant - 0.5 * P * log(2 * pi());
  }
  return constant + lgamma(0.5 * (df[1] + P)) - lgamma(0.5 * df[1]) - 0.5 * P * log(df[1] * pi());
}

// The scale matrix's Cholesky factor, from partial correlations listed by row.
matrix population_cholesky(vector spread, vector partial) {
  int P = rows(spread);
  matrix[P, P] cholesky = rep_matrix(0, P, P);
  int used = 0;
  for (a in 1 : P) {
    real rest = spread[a];
    for (b in 1 : (a - 1)) {
      used += 1;
      cholesky[a, b] = rest * partial[used];
      rest *= sqrt(1 - square(partial[used]));
    }
    cholesky[a, a] = rest;
  }
  return cholesky;
}

// Written out because the library's version doubles the time to compile.
matrix precision_from_cholesky(matrix cholesky) {
  int P = rows(cholesky);
  matrix[P, P] root = rep_matrix(0, P, P);
  matrix[P, P] precision = rep_matrix(0, P, P);
  for (a in 1 : P) {
    for (b in 1 : a) {
      real rest = a == b;
      for (k in b : (a - 1)) {
        rest -= cholesky[a, k] * root[k, b];
      }
      root[a, b] = rest / cholesky[a, a];
    }
    for (b in 1 : a) {
      for (c in 1 : a) {
        precision[b, c] += root[a, b] * root[a, c];
      }
    }
  }
  return precision;
}

// Maps the line onto a person's interval through the quantiles of a logistic stand-in for the
// population, so that `raw` is nearly standard logistic however narrow either of them is.
// Takes and returns standardised values.
real into_interval_jacobian(real raw, real lower_end, real upper_end, int heavy_tails) {
  real a = heavy_tails ? asinh(lower_end) : 1.7 * lower_end;
  real b = heavy_tails ? asinh(upper_end) : 1.7 * upper_end;
  real lifted = raw + log1p_exp(a);
  real start = lifted - log1p_exp(-b);
  real push_up = log1p_exp(a - start);
  real push_down = log1p_exp(lifted - log1p_exp(b));
  real x = start + push_up - push_down;
  jacobian += log1m_exp(a - b) - push_up - push_down + (heavy_tails ? log(cosh(x)) : -log(1.7));
  return heavy_tails ? sinh(x) : x / 1.7;
}

// What enters the formula, given the value on the population's scale.
real regressor_of(real z, int form) {
  if (form == 1) {
    return z;
  }
  return form == 2 ? exp(z) : 1 - exp(z);
}
