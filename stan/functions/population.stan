// A multivariate normal density, or a Student-t if `df` has an element.

// Each row's squared Mahalanobis distance from zero.
vector squared_distance(matrix deviation, matrix precision) {
  vector[rows(deviation)] distance = zeros_vector(rows(deviation));
  for (a in 1 : cols(deviation)) {
    for (b in 1 : a) {
      real factor = (a == b ? 1 : 2) * precision[a, b];
      for (k in 1 : rows(deviation)) {
        distance[k] += factor * deviation[k, a] * deviation[k, b];
      }
    }
  }
  return distance;
}

// The part of the log density that depends on the distance.
vector log_kernel(vector distance, vector df, int P) {
  if (rows(df) == 0) {
    return -0.5 * distance;
  }
  return -0.5 * (df[1] + P) * log1p(distance / df[1]);
}

// The rest of it.
real log_normaliser(matrix cholesky, vector df) {
  int P = rows(cholesky);
  real constant = -sum(log(diagonal(cholesky)));
  if (rows(df) == 0) {
    return constant - 0.5 * P * log(2 * pi());
  }
  return constant + lgamma(0.5 * (df[1] + P)) - lgamma(0.5 * df[1]) - 0.5 * P * log(df[1] * pi());
}

// The scale matrix's Cholesky factor, from partial correlations listed by row.
matrix scale_cholesky(vector spread, vector partial) {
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
