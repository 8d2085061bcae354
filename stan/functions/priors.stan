// Log priors, up to constants.

// A Student-t is normal at infinite df, and flat at infinite scale.
real student_t_priors(vector x, data vector location, data vector scale, data vector df) {
  real total = 0;
  for (i in 1 : rows(x)) {
    if (!is_inf(scale[i])) {
      real distance = square((x[i] - location[i]) / scale[i]);
      total -= 0.5 * (is_inf(df[i]) ? distance : (df[i] + 1) * log1p(distance / df[i]));
    }
  }
  return total;
}

// Beta densities from `least` to 1. An LKJ prior factorises into these on partial correlations.
real beta_priors(vector x, data vector least, data matrix shape) {
  real total = 0;
  for (i in 1 : rows(x)) {
    if (shape[i, 1] != 1 || shape[i, 2] != 1) {
      total += (shape[i, 1] - 1) * log(x[i] - least[i]) + (shape[i, 2] - 1) * log1m(x[i]);
    }
  }
  return total;
}
