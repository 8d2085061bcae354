// The chance of an answer from someone who takes care, given what the task shows of them.

// What the task shows has a normal error, and the answer is the interval that holds it.
vector interval_chances(data matrix bound, vector shown, array[] int point, real noise) {
  real scale = inv(noise * sqrt2());
  vector[rows(shown)] centre = scale * shown;
  vector[size(point)] chance;
  for (k in 1 : size(point)) {
    real a = scale * bound[k, 1] - centre[point[k]];
    real b = scale * bound[k, 2] - centre[point[k]];
    // In the nearer tail, where a difference keeps its digits.
    chance[k] = without_gradient(a) + without_gradient(b) > 0 ? erfc(a) - erfc(b) : erfc(-b) - erfc(-a);
  }
  return 0.5 * chance;
}

// The same for every cell between some edges, with a column for each value shown.
matrix cell_chances(data vector edge, vector shown, real noise) {
  real scale = inv(noise * sqrt2());
  vector[rows(edge)] scaled_edge = scale * edge;
  matrix[rows(edge) + 1, rows(shown)] chance;
  for (k in 1 : rows(shown)) {
    vector[rows(edge)] below = 0.5 * erfc(scale * shown[k] - scaled_edge);
    chance[ : , k] = append_row(below, 1) - append_row(0, below);
  }
  return chance;
}

// In each row of a list, the option above the cut-off is taken with chance
// inv_logit(margin / scale), and the other with exp(-margin / scale) times that. So the product
// needs only the rows that were answered, and the total margin of those where the other was taken.
vector list_chances(data matrix margin, data matrix answered, array[] int point_and_rows,
                    data vector margin_against, real scale) {
  real steepness = inv(scale);
  vector[rows(margin) * cols(answered)] all_above = to_vector(log_inv_logit(steepness * margin)
                                                              * answered);
  return exp(all_above[point_and_rows] - steepness * margin_against);
}
