// The tangent plane of the log likelihood at `point`, which holds, in the lengths `sizes`:
// coefficients, cut-points, sigma, people's random effects (or their sd, if the nodes hold them),
// people's sampled regressors, and, where preferences are integrated out, their means'
// coefficients, precision matrix, degrees of freedom and log odds of a mistake.
vector likelihood_plane(data vector point, array[] int sizes, data matrix x,
                        data array[] vector role, data vector lower_data, data vector upper_data,
                        array[] int category, data matrix w, data array[] vector mean_role,
                        data array[] vector node_value, data array[] vector node_regressor,
                        data vector node_log_weight, data array[] vector node_mistakes,
                        array[] int node_group, int link, int sampled, array[] int first_node,
                        array[] int group_nodes, array[] int group_people,
                        array[] int person_copies, array[] int person_rows,
                        array[] int row_copies, data vector width, data vector steepest) {
  int P = size(role) - 1;
  int integrated = size(node_value);
  // A random effect in the nodes is one more regressor, whose slope is its sd.
  int effect_in_nodes = size(node_regressor) - integrated;
  int H = P + effect_in_nodes;
  int effects = effect_in_nodes ? 0 : sizes[4];
  int R = rows(x);
  int G = size(first_node);
  int nodes = rows(node_log_weight);
  int C = sizes[2];
  vector[sizes[1]] coefficient = part(point, sizes, 1);
  vector[C + 2] edge = append_row(append_row(negative_infinity(), part(point, sizes, 2)),
                                  positive_infinity());
  vector[sizes[6]] mean_coefficient = part(point, sizes, 6);
  matrix[integrated, integrated] precision = to_matrix(part(point, sizes, 7), integrated,
                                                       integrated);
  vector[sizes[8]] df = part(point, sizes, 8);
  vector[sizes[9]] mistake_log_odds = part(point, sizes, 9);

  array[H + 1] vector[R] predictor;
  for (p in 1 : (P + 1)) {
    predictor[p] = x * (coefficient .* role[p]);
  }
  if (effect_in_nodes) {
    predictor[H + 1] = rep_vector(part(point, sizes, 4)[1], R);
  }
  vector[R] lower_bound = lower_data;
  vector[R] upper_bound = upper_data;
  for (r in 1 : size(category)) {
    lower_bound[r] = edge[category[r]];
    upper_bound[r] = edge[category[r] + 1];
  }
  array[sampled * P] vector[G] sampled_regressor;
  for (p in 1 : (sampled * P)) {
    sampled_regressor[p] = segment(part(point, sizes, 5), (p - 1) * G + 1, G);
  }

  array[integrated] vector[nodes] deviation;
  for (p in 1 : integrated) {
    vector[G] centre = w * (mean_coefficient .* mean_role[p]);
    for (k in 1 : nodes) {
      deviation[p, k] = node_value[p, k] - centre[node_group[k]];
    }
  }
  vector[nodes] distance = squared_distance(deviation, precision, nodes);
  vector[nodes] kernel = population_kernel(distance, df, P);
  vector[nodes] log_weight = node_log_weight + kernel;
  for (m in 1 : sizes[9]) {
    log_weight += mistake_log_odds[m] * node_mistakes[m];
  }

  tuple(real, vector[nodes], array[H + 1] vector[R], vector[R], vector[R], real, vector[effects],
        array[H] vector[sampled * G]) d
      = outcome_mixture(log_weight, predictor, lower_bound, upper_bound,
                        sizes[3] ? part(point, sizes, 3)[1] : 1,
                        head(part(point, sizes, 4), effects),
                        sampled ? sampled_regressor : node_regressor, link, sizes[3], sampled,
                        first_node, group_nodes, group_people, person_copies, person_rows,
                        row_copies);

  vector[rows(point)] gradient = zeros_vector(rows(point));
  array[9] int end = cumulative_sum(sizes);
  for (k in 1 : sizes[1]) {
    for (p in 1 : (P + 1)) {
      if (role[p, k] == 1) {
        gradient[k] = dot_product(col(x, k), d.3[p]);
      }
    }
    // A node with a huge regressor makes a small step in the density where its slope changes
    // sign. The step's own gradient would fling a trajectory away, so we limit the force. The
    // density stays exact, and the sampler is valid under any force that depends on position.
    if (!is_inf(steepest[k])) {
      real limit = steepest[k] / hypot(width[k], coefficient[k]);
      gradient[k] = fmax(-limit, fmin(gradient[k], limit));
    }
  }
  for (r in 1 : size(category)) {
    if (category[r] > 1) {
      gradient[end[1] + category[r] - 1] += d.4[r];
    }
    if (category[r] <= C) {
      gradient[end[1] + category[r]] += d.5[r];
    }
  }
  if (sizes[3]) {
    gradient[end[3]] = d.6;
  }
  gradient[(end[3] + 1) : end[4]] = effect_in_nodes ? [sum(d.3[H + 1])]' : d.7;
  for (p in 1 : (sampled * P)) {
    gradient[(end[4] + (p - 1) * G + 1) : (end[4] + p * G)] = d.8[p];
  }

  // A Student-t population pulls less on distant nodes than a normal one.
  vector[nodes] pull = d.2;
  if (sizes[8]) {
    pull = d.2 .* ((df[1] + P) ./ (df[1] + distance));
    gradient[end[8]] = dot_product(d.2, kernel) / (df[1] + P)
                       + 0.5 * dot_product(pull, distance) / df[1];
  }
  for (a in 1 : integrated) {
    vector[nodes] pulled = pull .* deviation[a];
    vector[G] by_group = zeros_vector(G);
    for (k in 1 : nodes) {
      by_group[node_group[k]] += pulled[k];
    }
    for (b in 1 : integrated) {
      gradient[end[6] + (b - 1) * P + a] = -0.5 * dot_product(pulled, deviation[b]);
      for (m in 1 : sizes[6]) {
        if (mean_role[b, m] == 1) {
          gradient[end[5] + m] += precision[a, b] * dot_product(col(w, m), by_group);
        }
      }
    }
  }
  for (m in 1 : sizes[9]) {
    gradient[end[8] + m] = dot_product(d.2, node_mistakes[m]);
  }
  return tangent_plane(d.1, gradient, point);
}
