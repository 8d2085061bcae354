// The log likelihood of everyone's outcomes, each person's being a weighted sum over the nodes
// of their group, with its gradient. The gradient of the log of a sum is the mean of its terms'
// log gradients under the nodes' posterior weights.
//
// predictor[1] is each row's linear predictor without the preferences, and predictor[1 + p] is
// its slope on preference p. Groups, their people and those people's rows come in order.
//
// Returns the value and its derivatives in: log_weight, predictor, the lower bounds, the upper
// bounds, sigma, person_effect and regressor.
tuple(real, vector, array[] vector, vector, vector, real, vector, array[] vector)
    outcome_mixture(vector log_weight, array[] vector predictor, vector lower_bound,
                    vector upper_bound, real sigma, vector person_effect, array[] vector regressor,
                    int link, int has_sigma, int sampled, array[] int first_node,
                    array[] int group_nodes, array[] int group_people, array[] int person_copies,
                    array[] int person_rows, array[] int row_copies) {
  int P = size(regressor);
  int R = rows(lower_bound);
  int most_nodes = max(group_nodes);
  int most_rows = max(person_rows);
  // Odds multiply, so a logistic node costs two divisions and no exponential.
  int by_odds = link == 1 && !sampled;
  real per_sigma = 1 / sigma;

  real value = 0;
  real product = 1;  // of likelihoods not yet in `value`: one logarithm serves many people
  vector[rows(log_weight)] d_log_weight = zeros_vector(rows(log_weight));
  array[P + 1] vector[R] d_predictor;
  vector[R] d_lower;
  vector[R] d_upper;
  real d_sigma = 0;
  vector[rows(person_effect)] d_person_effect = zeros_vector(rows(person_effect));
  array[P] vector[sampled * size(first_node)] d_regressor
      = rep_array(zeros_vector(sampled * size(first_node)), P);

  vector[most_nodes] prior;
  vector[most_nodes] weight;
  vector[most_nodes] chance;
  vector[most_nodes] shift = zeros_vector(most_nodes);
  vector[most_nodes] odds = ones_vector(most_nodes);
  vector[most_nodes] inverse_odds = ones_vector(most_nodes);
  matrix[most_nodes, most_rows] lower_score;
  matrix[most_nodes, most_rows] upper_score;
  matrix[most_nodes, most_rows * has_sigma] sigma_score;
  int shift_node = -1;

  int weights_before = 0;
  int person = 0;
  int rows_before = 0;
  for (group in 1 : size(first_node)) {
    int nodes = group_nodes[group];
    int nodes_before = first_node[group] - 1;
    real log_scale = 0;
    if (by_odds) {
      log_scale = max(segment(log_weight, weights_before + 1, nodes));
    }
    for (k in 1 : nodes) {
      real log_prior = log_weight[weights_before + k] - log_scale;
      prior[k] = by_odds ? exp(log_prior) : log_prior;
    }

    for (member in 1 : group_people[group]) {
      person += 1;
      real own_effect = rows(person_effect) > 0 ? person_effect[person] : 0;
      for (k in 1 : nodes) {
        weight[k] = prior[k];
      }

      for (j in 1 : person_rows[person]) {
        int r = rows_before + j;
        int same_shift = shift_node == nodes_before;
        for (p in 1 : P) {
          same_shift = same_shift && predictor[1 + p, r] == predictor[1 + p, r - 1];
        }
        if (!same_shift) {
          shift_node = nodes_before;
          for (k in 1 : nodes) {
            real total_shift = 0;
            for (p in 1 : P) {
              total_shift += predictor[1 + p, r] * regressor[p, nodes_before + k];
            }
            shift[k] = total_shift;
            if (by_odds) {
              odds[k] = exp(total_shift > 300 ? 300 : total_shift < -300 ? -300 : total_shift);
              inverse_odds[k] = 1 / odds[k];
            }
          }
        }

        real below = lower_bound[r] - predictor[1, r] - own_effect;
        real above = upper_bound[r] - predictor[1, r] - own_effect;
        int copies = row_copies[r];
        if (by_odds) {
          real odds_below = is_inf(below) ? 0 : exp(below > 300 ? 300 : below);
          real odds_above = is_inf(above) ? 0 : exp(above < -300 ? 300 : -above);
          for (k in 1 : nodes) {
            real not_below = 1 / (1 + odds_below * inverse_odds[k]);
            real not_above = 1 / (1 + odds_above * odds[k]);
            lower_score[k, j] = not_below - 1;
            upper_score[k, j] = 1 - not_above;
            chance[k] = not_below * not_above;
            weight[k] *= chance[k];
          }
          for (copy in 2 : copies) {
            for (k in 1 : nodes) {
              weight[k] *= chance[k];
            }
          }
        } else {
          for (k in 1 : nodes) {
            real lower_end = (below - shift[k]) * per_sigma;
            real upper_end = (above - shift[k]) * per_sigma;
            real log_p = log_prob_between(link, lower_end, upper_end);
            int exact = lower_end == upper_end;
            real d_below = exact ? 0 : -bound_score(link, -lower_end, log_p);
            real d_above = exact ? -upper_end : bound_score(link, upper_end, log_p);
            weight[k] += copies * log_p;
            lower_score[k, j] = d_below;
            upper_score[k, j] = d_above;
            if (has_sigma) {
              sigma_score[k, j] = (d_below == 0 ? 0 : d_below * lower_end)
                                  + (d_above == 0 ? 0 : d_above * upper_end);
            }
          }
        }
      }

      if (!by_odds) {
        log_scale = max(head(weight, nodes));
        for (k in 1 : nodes) {
          weight[k] = exp(weight[k] - log_scale);
        }
      }
      real total = 0;
      for (k in 1 : nodes) {
        total += weight[k];
      }
      value += person_copies[person] * log_scale;
      if (person_copies[person] == 1 && total > 1e-50 && product > 1e-200 && product < 1e200) {
        product *= total;
      } else {
        value += person_copies[person] * log(total) + log(product);
        product = 1;
      }
      real share = person_copies[person] / total;
      for (k in 1 : nodes) {
        d_log_weight[weights_before + k] += share * weight[k];
      }

      for (j in 1 : person_rows[person]) {
        int r = rows_before + j;
        real factor = share * row_copies[r] * per_sigma;
        real lower_sum = 0;
        real upper_sum = 0;
        for (k in 1 : nodes) {
          lower_sum += weight[k] * lower_score[k, j];
          upper_sum += weight[k] * upper_score[k, j];
        }
        real d_eta = -factor * (lower_sum + upper_sum);
        d_lower[r] = factor * lower_sum;
        d_upper[r] = factor * upper_sum;
        d_predictor[1, r] = d_eta;
        for (p in 1 : P) {
          real slope_sum = 0;
          for (k in 1 : nodes) {
            slope_sum += weight[k] * (lower_score[k, j] + upper_score[k, j])
                         * regressor[p, nodes_before + k];
          }
          d_predictor[1 + p, r] = -factor * slope_sum;
          if (sampled) {
            d_regressor[p, person] += d_eta * predictor[1 + p, r];
          }
        }
        if (has_sigma) {
          for (k in 1 : nodes) {
            d_sigma -= factor * weight[k] * sigma_score[k, j];
          }
        }
        if (rows(person_effect) > 0) {
          d_person_effect[person] += d_eta;
        }
      }
      rows_before += person_rows[person];
    }
    weights_before += nodes;
  }
  return (value + log(product), d_log_weight, d_predictor, d_lower, d_upper, d_sigma,
          d_person_effect, d_regressor);
}
