// From unconstrained numbers to parameters. The constraints are: 1 none; 2 above `least`; 3 above
// the parameter before; 4 from `least` to `most`; and 5 none, but logarithmic from `width` to
// `end`. That opens the funnel of a slope on a heavy-tailed preference. Beyond its end it is linear
// again, or the prior would become a wall.
vector constrain_jacobian(vector free, array[] int constraint, data vector least, data vector most,
                          data vector width, data vector end) {
  vector[rows(free)] value;
  for (i in 1 : rows(free)) {
    real u = free[i];
    if (constraint[i] == 1) {
      value[i] = u;
    } else if (constraint[i] <= 3) {
      value[i] = exp(u) + (constraint[i] == 3 ? value[i - 1] : least[i]);
      jacobian += u;
    } else if (constraint[i] == 4) {
      value[i] = least[i] + (most[i] - least[i]) * inv_logit(u);
      jacobian += -log1p_exp(u) - log1p_exp(-u);
    } else {
      real stretched = width[i] / end[i] * sinh(u);
      value[i] = end[i] * asinh(stretched);
      jacobian += log(width[i] * cosh(u)) - 0.5 * log1p(square(stretched));
    }
  }
  return value;
}

// Two noisy measures fix their own variances and their correlation, but not whose noise explains
// it, which leaves a curved ridge. Here `split` runs along it. Gives the population's sd, the two
// noises, and the second measure's loading and shift.
vector straighten_jacobian(vector free, data vector least, data real centre) {
  real first = exp(free[1]);
  real split = inv_logit(free[2]);
  real second = exp(free[3]);
  real correlation = tanh(free[4]);
  real unshared = inv_square(cosh(free[4]));
  real reliability = square(correlation) + unshared * split;
  real loading = second / first * correlation / reliability;
  vector[2] own = unshared * [square(first) * inv_logit(-free[2]),
                              square(second) * split / reliability]';
  vector[2] noise = sqrt(square(least) + own);
  jacobian += free[3] - 0.5 * log(4 * reliability) + sum(log(own ./ noise));
  return [first * sqrt(reliability), noise[1], noise[2], loading, free[5] - loading * centre]';
}
