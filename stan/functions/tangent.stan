// The likelihood's gradient has a closed form that is many times cheaper than autodiff's, but a
// Stan function runs on plain numbers only if all of its arguments are data. Comparisons give
// integers, which count as data. So we round the parameters to integer digits, evaluate the
// likelihood and its gradient there, and give the sampler the tangent plane at that point.
// Rounding is to one part in 2^29, and the error in the density is of the order of its square.

// The largest integers not above x, for x in [0, 2 * top_bit).
array[] int floor_by_bisection(vector x, int top_bit) {
  array[rows(x)] int found = zeros_int_array(rows(x));
  int bit = top_bit;
  while (bit > 0) {
    for (i in 1 : rows(x)) {
      found[i] += bit * (x[i] >= found[i] + bit);
    }
    bit = bit %/% 2;
  }
  return found;
}

// Mantissas and binary exponents.
array[,] int to_digits(vector x) {
  vector[rows(x)] scaled;
  for (i in 1 : rows(x)) {
    real size = abs(x[i]);
    if (!(size < 1e70)) {
      reject("a parameter is out of range");
    }
    scaled[i] = log2(size + 1e-70) + 256;
  }
  array[rows(x)] int exponent = floor_by_bisection(scaled, 256);
  for (i in 1 : rows(x)) {
    exponent[i] -= 256 + 29;
    scaled[i] = x[i] * ((x[i] < 0 ? -1 : 1) * exp2(-exponent[i]));
  }
  array[rows(x)] int mantissa = floor_by_bisection(scaled, 536870912);
  for (i in 1 : rows(x)) {
    mantissa[i] *= x[i] < 0 ? -1 : 1;
  }
  return {mantissa, exponent};
}

vector from_digits(array[,] int digits) {
  vector[size(digits[1])] x;
  for (i in 1 : rows(x)) {
    x[i] = digits[1, i] * exp2(digits[2, i]);
  }
  return x;
}

// The intercept and slopes of the plane that touches a function at `point`.
vector tangent_plane(real value, vector gradient, vector point) {
  return append_row(value - dot_product(gradient, point), gradient);
}
