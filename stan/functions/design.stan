// The linear parts of the regression, and the way back from the rows' derivatives, `d_row`:
// see row_gradients in node_sum.stan.

// Row r of the result is the sum over t of z[r, t] * effect[index[t, r]].
vector sparse_product(data matrix z, array[,] int index, vector effect) {
  vector[rows(z)] total = zeros_vector(rows(z));
  for (t in 1 : cols(z)) {
    for (r in 1 : rows(z)) {
      total[r] += z[r, t] * effect[index[t, r]];
    }
  }
  return total;
}

// Each row's linear predictor without the regressors, and then its slope on each of them.
matrix predictors(vector beta, matrix effect, int n_regressors, data matrix x,
                  array[] int multiplies, data matrix z, array[,] int index) {
  matrix[rows(x), 1 + n_regressors] predictor = rep_matrix(0, rows(x), 1 + n_regressors);
  for (h in 1 : (cols(z) ? cols(effect) : 0)) {
    predictor[ : , h] = sparse_product(z, index, effect[ : , h]);
  }
  for (k in 1 : cols(x)) {
    int h = 1 + multiplies[k];
    real coefficient = beta[k];
    for (r in 1 : rows(x)) {
      predictor[r, h] += coefficient * x[r, k];
    }
  }
  return predictor;
}

vector beta_gradient(matrix d_row, data matrix x, array[] int multiplies) {
  vector[cols(x)] gradient;
  for (k in 1 : cols(x)) {
    gradient[k] = dot_product(col(x, k), col(d_row, 1 + multiplies[k]));
  }
  return gradient;
}

vector effect_gradient(matrix d_row, array[] int shape, data matrix z, array[,] int index) {
  matrix[shape[1], shape[2]] gradient = rep_matrix(0, shape[1], shape[2]);
  for (h in 1 : shape[2]) {
    for (t in 1 : cols(z)) {
      for (r in 1 : rows(z)) {
        gradient[index[t, r], h] += z[r, t] * d_row[r, h];
      }
    }
  }
  return to_vector(gradient);
}

// The latent outcome's bounds.
matrix scaled_bounds(vector unit, data matrix bound, array[,] int bound_unit) {
  matrix[rows(bound), 2] scaled;
  for (r in 1 : rows(bound)) {
    scaled[r, 1] = bound[r, 1] * unit[bound_unit[1, r]];
    scaled[r, 2] = bound[r, 2] * unit[bound_unit[2, r]];
  }
  return scaled;
}

// The first unit is the constant 1, which every infinite bound has.
vector unit_gradient(matrix d_row, int n_units, data matrix bound, array[,] int bound_unit) {
  vector[n_units] gradient = zeros_vector(n_units);
  for (side in 1 : (n_units > 1 ? 2 : 0)) {
    for (r in 1 : rows(bound)) {
      if (bound_unit[side, r] > 1) {
        gradient[bound_unit[side, r]] += d_row[r, cols(d_row) - 2 + side] * bound[r, side];
      }
    }
  }
  return gradient;
}
