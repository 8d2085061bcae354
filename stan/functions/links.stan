// Each family's term for one row at one node. Every family says that a latent outcome lies between
// two bounds, and these functions take the bounds less the linear predictor, in units of the error.
// Either may be infinite.

int LOGISTIC() {
  return 1;
}

int NORMAL() {
  return 2;
}

real log_normal_density(real x) {
  return -0.5 * x * x - 0.9189385332046727;
}

// Phi(x) / phi(x), for x below -30.
real mills_ratio(real x) {
  real s = 1 / (x * x);
  return -(1 - s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s)))) / x;
}

real log_normal_between(real lower_end, real upper_end) {
  // Mirror into the lower tail, where a difference of probabilities keeps its digits.
  int mirrored = lower_end > -upper_end;
  real far = mirrored ? -upper_end : lower_end;
  real near = mirrored ? -lower_end : upper_end;
  if (near > -30) {
    return log(0.5 * (erfc(-near * sqrt(0.5)) - (is_inf(far) ? 0 : erfc(-far * sqrt(0.5)))));
  }
  real beyond = is_inf(far) ? 0 : exp(0.5 * (near - far) * (near + far)) * mills_ratio(far);
  return log_normal_density(near) + log(mills_ratio(near) - beyond);
}

// Equal bounds are an exact observation, and give its density.
real normal_log_chance(real lower_end, real upper_end) {
  return lower_end == upper_end ? log_normal_density(upper_end)
         : log_normal_between(lower_end, upper_end);
}

// Phi_approx, for binary outcomes only, so one bound is infinite.
real approximate_log_chance(real lower_end, real upper_end) {
  real end = is_inf(upper_end) ? -lower_end : upper_end;
  return log_inv_logit(0.07056 * end * end * end + 1.5976 * end);
}

// The derivative of either in an inexact observation's upper bound. By symmetry, the one in its
// lower bound is -normal_score(link, -lower_end, log_p).
real normal_score(int link, real upper_end, real log_p) {
  if (is_inf(upper_end)) {
    return 0;
  }
  if (link == NORMAL()) {
    return exp(log_normal_density(upper_end) - log_p);
  }
  return (1 - exp(log_p)) * (3 * 0.07056 * upper_end * upper_end + 1.5976);
}

// The chance of not passing one bound, from the odds of passing it, so that a node costs a division
// and no exponential. A category's chance is the product of this for its two bounds, and of
// 1 - exp(lower_end - upper_end), which depends on the cut-points alone.
real logistic_chance_within(real odds_beyond) {
  return 1 / (1 + odds_beyond);
}
