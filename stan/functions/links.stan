// Every family says that a latent outcome lies between two bounds. These functions take the
// bounds less the linear predictor, in units of the error's scale. Either may be infinite.
// link: 1 logistic, 2 normal, 3 Phi_approx (binary outcomes only, so one bound is infinite).

real log_normal_density(real x) {
  return -0.5 * x * x - 0.9189385332046727;
}

// Phi(x) / phi(x), for x below -30.
real mills_ratio(real x) {
  real s = 1 / (x * x);
  return -(1 - s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s)))) / x;
}

// Equal bounds are an exact observation, and give its density. The logistic leaves out
// log(1 - exp(lower_end - upper_end)), which depends on the cut-points alone.
real log_prob_between(int link, real lower_end, real upper_end) {
  if (lower_end == upper_end) {
    return log_normal_density(upper_end);
  }
  // Mirror into the lower tail, where a difference of probabilities keeps its digits.
  int mirrored = lower_end > -upper_end;
  real far = mirrored ? -upper_end : lower_end;
  real near = mirrored ? -lower_end : upper_end;
  if (link == 1) {
    return log_inv_logit(near) + (is_inf(far) ? 0 : log_inv_logit(-far));
  }
  if (link == 3) {
    return log_inv_logit(0.07056 * near * near * near + 1.5976 * near);
  }
  if (near > -30) {
    return log(0.5 * (erfc(-near * sqrt(0.5)) - (is_inf(far) ? 0 : erfc(-far * sqrt(0.5)))));
  }
  real density_ratio = exp(0.5 * (near - far) * (near + far));
  return log_normal_density(near) + log(mills_ratio(near) - density_ratio * mills_ratio(far));
}

// The derivative of that log probability in an inexact observation's upper bound. By symmetry,
// the one in its lower bound is -bound_score(link, -lower_end, log_p).
real bound_score(int link, real upper_end, real log_p) {
  if (is_inf(upper_end)) {
    return 0;
  }
  if (link == 1) {
    return inv_logit(-upper_end);
  }
  if (link == 2) {
    return exp(log_normal_density(upper_end) - log_p);
  }
  return (1 - exp(log_p)) * (3 * 0.07056 * upper_end * upper_end + 1.5976);
}
