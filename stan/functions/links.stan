// Every family says that a latent outcome lies between two bounds. These functions take the
// bounds less the linear predictor, in units of the error's scale, and return the log probability
// with its derivatives in the lower and the upper bound. Either bound may be infinite.

// Leaves out log(1 - exp(lower - upper)), which depends on the cut-points alone.
tuple(real, real, real) logistic_between(real lower_end, real upper_end) {
  real not_above = upper_end < positive_infinity() ? log_inv_logit(upper_end) : 0;
  real not_below = lower_end > negative_infinity() ? log_inv_logit(-lower_end) : 0;
  return (not_above + not_below, exp(not_below) - 1, 1 - exp(not_above));
}

// Phi_approx, for binary outcomes, where one bound is infinite.
tuple(real, real, real) approximate_normal_between(real lower_end, real upper_end) {
  int success = is_inf(upper_end);
  real x = success ? -lower_end : upper_end;
  real log_p = log_inv_logit(0.07056 * x * x * x + 1.5976 * x);
  real slope = (1 - exp(log_p)) * (3 * 0.07056 * x * x + 1.5976);
  return (log_p, success ? -slope : 0, success ? 0 : slope);
}

// Phi(x) / phi(x), for x below -30.
real mills_ratio(real x) {
  real s = 1 / (x * x);
  return -(1 - s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s)))) / x;
}

// Equal bounds are an exact observation, and give its density.
tuple(real, real, real) normal_between(real lower_end, real upper_end) {
  real log_root_two_pi = 0.9189385332046727;
  if (lower_end == upper_end) {
    return (-0.5 * upper_end * upper_end - log_root_two_pi, 0.0, -upper_end);
  }
  // Mirror into the lower tail, where a difference of probabilities keeps its digits.
  int mirrored = lower_end > -upper_end;
  real far = mirrored ? -upper_end : lower_end;
  real near = mirrored ? -lower_end : upper_end;
  real log_p;
  real d_near;
  real d_far = 0;
  if (near > -30) {
    int closed = far > negative_infinity();
    real p = 0.5 * (erfc(-near / sqrt2()) - (closed ? erfc(-far / sqrt2()) : 0));
    log_p = log(p);
    d_near = exp(-0.5 * near * near - log_root_two_pi - log_p);
    if (closed) {
      d_far = -exp(-0.5 * far * far - log_root_two_pi - log_p);
    }
  } else {
    real density_ratio = exp(0.5 * (near - far) * (near + far));
    real p_over_density = mills_ratio(near) - density_ratio * mills_ratio(far);
    log_p = log(p_over_density) - 0.5 * near * near - log_root_two_pi;
    d_near = 1 / p_over_density;
    d_far = -density_ratio / p_over_density;
  }
  return (log_p, mirrored ? -d_near : d_far, mirrored ? -d_far : d_near);
}

// link: 1 logistic, 2 normal, 3 Phi_approx.
tuple(real, real, real) log_prob_between(int link, real lower_end, real upper_end) {
  if (link == 1) {
    return logistic_between(lower_end, upper_end);
  }
  if (link == 2) {
    return normal_between(lower_end, upper_end);
  }
  return approximate_normal_between(lower_end, upper_end);
}
