// The model's parameters are one vector, so that families, populations and priors can be data.

// Piece `which` of a vector that is cut into pieces of the lengths `sizes`.
vector part(vector whole, array[] int sizes, int which) {
  int before = sum(sizes[1 : which]) - sizes[which];
  vector[sizes[which]] piece;
  for (i in 1 : sizes[which]) {
    piece[i] = whole[before + i];
  }
  return piece;
}

// kind: 1 free, 2 positive, 3 above the one before, 4 in (-1, 1), 5 in (0, 1/2), and 6 free but
// logarithmic between `width` and `rim`, which opens the funnel of a slope on a heavy-tailed
// preference. Beyond the rim it is linear again, or its prior would become a wall.
vector constrain_jacobian(vector free, array[] int kind, data vector width, data vector rim) {
  vector[rows(free)] value;
  for (i in 1 : rows(free)) {
    real u = free[i];
    if (kind[i] == 1) {
      value[i] = u;
    } else if (kind[i] <= 3) {
      value[i] = exp(u) + (kind[i] == 3 ? value[i - 1] : 0);
      jacobian += u;
    } else if (kind[i] == 4) {
      value[i] = tanh(u);
      jacobian += -2 * log(cosh(u));
    } else if (kind[i] == 5) {
      value[i] = 0.5 * inv_logit(u);
      jacobian += -log1p_exp(u) - log1p_exp(-u) - log(2);
    } else {
      real stretched = width[i] / rim[i] * sinh(u);
      value[i] = rim[i] * asinh(stretched);
      jacobian += log(width[i] * cosh(u)) - 0.5 * log1p(square(stretched));
    }
  }
  return value;
}

// Up to a constant. A Student-t is normal at infinite df and flat at infinite scale. A partial
// correlation has the density (1 - x^2)^power, which is how an LKJ prior factorises.
real log_prior_of(vector x, data vector location, data vector scale, data vector df,
                  data vector power) {
  real total = 0;
  for (i in 1 : rows(x)) {
    if (power[i] != 0) {
      total += power[i] * log1m(square(x[i]));
    } else if (!is_inf(scale[i])) {
      real distance = square((x[i] - location[i]) / scale[i]);
      total -= 0.5 * (is_inf(df[i]) ? distance : (df[i] + 1) * log1p(distance / df[i]));
    }
  }
  return total;
}
