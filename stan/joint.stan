// A regression on preferences that tasks only bound, estimated jointly with them.
//
// Each person's preferences are either integrated out over quadrature nodes or sampled. People
// who share their nodes and their population mean form a group; when sampled, each person is a
// group with one node. Identical people, and a person's identical rows, come once with a count.
functions {
  #include functions/parameters.stan
  #include functions/tangent.stan
  #include functions/links.stan
  #include functions/population.stan
  #include functions/mixture.stan
  #include functions/likelihood.stan
}
data {
  int<lower=0, upper=1> sampled;
  int<lower=0, upper=1> effect_in_nodes;  // the random effect is integrated out as well
  int<lower=0> P;  // preferences

  // The parameters: coefficients, cut-points, sigma, the random effect's sd, the population
  // means' coefficients, their scales, partial correlations, degrees of freedom, error rates.
  array[9] int<lower=0> sizes;
  array[sum(sizes)] int<lower=1, upper=6> kind;
  vector[sum(sizes)] width;
  vector[sum(sizes)] rim;
  vector[sum(sizes)] steepest;  // limits a funnel's gradient, on its unconstrained scale
  vector[sum(sizes)] centre;  // the posterior's rough mean and Cholesky factor, unconstrained
  matrix[sum(sizes), sum(sizes)] whitening;
  matrix[sum(sizes), sum(sizes)] prior_view;  // the combinations that the priors are about
  vector[sum(sizes)] prior_location;
  vector[sum(sizes)] prior_scale;
  vector[sum(sizes)] prior_df;
  vector[sum(sizes)] prior_power;

  int<lower=0> R;  // outcome rows
  int<lower=1, upper=3> link;
  matrix[R, sizes[1]] x;
  array[P + 1] vector[sizes[1]] role;  // marks the plain columns, then each preference's
  vector[R] lower_bound;  // of the latent outcome, where no cut-point sets it
  vector[R] upper_bound;
  array[sizes[2] ? R : 0] int<lower=1, upper=sizes[2] + 1> category;
  array[R] int<lower=1> row_copies;
  vector[sizes[2] + 1] category_rows;
  int<lower=0> exact_rows;

  int<lower=1> N;  // people
  array[N] int<lower=0> person_rows;
  array[N] int<lower=1> person_copies;

  int<lower=1> G;  // groups
  array[G] int<lower=1> group_people;
  array[G] int<lower=1> first_node;
  array[G] int<lower=1> group_nodes;
  matrix[G, sizes[5]] w;  // the population means' design
  array[P] vector[sizes[5]] mean_role;

  int<lower=1> T;  // nodes
  array[sampled ? 0 : P] vector[T] value_at;  // on the population's scale
  // Last comes the standardised random effect, if the nodes hold it.
  array[sampled ? 0 : P + effect_in_nodes] vector[T] regressor_at;
  vector[T] log_weight_at;
  array[sizes[9]] vector[T] mistakes_at;
  vector[sizes[9]] answered_rows;

  array[sampled ? P : 0] vector[N] interval_lower;  // finite, on the population's scale
  array[sampled ? P : 0] vector[N] interval_upper;
  array[P] int<lower=1, upper=3> regressor_form;
  vector[P] tilt;  // 1 leaves out a log scale's Jacobian

  int<lower=0, upper=N> effects;  // random effects that are sampled
  // A normal approximation to what each person's rows say about their level. It changes only
  // the random effect's parameterisation: centred where it is precise, and otherwise not.
  matrix[effects, sizes[1]] person_x;
  array[P] vector[effects] typical_regressor;
  vector[effects] level_precision;
  vector[effects] level_pull;  // the level's estimate times its precision

  vector[N * P * sampled + effects] person_scale;  // rough posterior sds of people's parameters
}
transformed data {
  int D = sum(sizes);
  int integrated = sampled ? 0 : P;
  int latent = N * P * sampled;
  array[9] int point_sizes = {sizes[1], sizes[2], sizes[3], effects + effect_in_nodes, latent,
                              sampled ? 0 : sizes[5], integrated * integrated,
                              sampled ? 0 : sizes[8], sizes[9]};

  int nodes = sum(group_nodes);
  array[nodes] int node_group;
  array[integrated] vector[nodes] node_value;
  vector[nodes] node_log_weight;
  array[sizes[9]] vector[nodes] node_mistakes;
  {
    int k = 0;
    for (group in 1 : G) {
      for (node in first_node[group] : (first_node[group] + group_nodes[group] - 1)) {
        k += 1;
        node_group[k] = group;
        node_log_weight[k] = log_weight_at[node];
        for (p in 1 : integrated) {
          node_value[p, k] = value_at[p, node];
        }
        for (m in 1 : sizes[9]) {
          node_mistakes[m, k] = mistakes_at[m, node];
        }
      }
    }
  }
}
parameters {
  vector[D + latent + effects] raw;
}
transformed parameters {
  vector[D] theta = constrain_jacobian(centre + whitening * head(raw, D), kind, width, rim);
  real log_prior = log_prior_of(prior_view * theta, prior_location, prior_scale, prior_df,
                                prior_power);
  vector[latent] preference;  // on the population's scale, one preference after another
  vector[effects] person_effect;
  for (p in 1 : (sampled * P)) {
    vector[N] location = w * (part(theta, sizes, 5) .* mean_role[p]);
    real spread = part(theta, sizes, 6)[p];
    for (i in 1 : N) {
      int at = (p - 1) * N + i;
      real placed = into_interval_jacobian(person_scale[at] * raw[D + at],
                                           (interval_lower[p, i] - location[i]) / spread,
                                           (interval_upper[p, i] - location[i]) / spread,
                                           sizes[8]);
      preference[at] = location[i] + spread * placed;
    }
    jacobian += N * log(spread);
  }
  if (effects) {
    real prior_precision = inv_square(part(theta, sizes, 4)[1]);
    real threshold = sizes[2] ? sum(part(theta, sizes, 2)) / sizes[2] : 0;
    array[P + 1] vector[N] predictor;
    for (p in 1 : (P + 1)) {
      predictor[p] = person_x * (part(theta, sizes, 1) .* role[p]);
    }
    for (i in 1 : N) {
      real level = predictor[1, i] - threshold;
      for (p in 1 : P) {
        level += predictor[1 + p, i]
                 * (sampled ? regressor_of(preference[(p - 1) * N + i], regressor_form[p])
                    : typical_regressor[p, i]);
      }
      real noise = inv_sqrt(level_precision[i] + prior_precision);
      person_effect[i] = noise * (person_scale[latent + i] * raw[D + latent + i]
                                  + noise * (level_pull[i] - level_precision[i] * level));
      jacobian += log(noise);
    }
  }
}
model {
  vector[sizes[2]] cut = part(theta, sizes, 2);
  vector[sizes[5]] mean_coefficient = part(theta, sizes, 5);
  vector[sizes[8]] df = part(theta, sizes, 8);
  matrix[P, P] cholesky = population_cholesky(part(theta, sizes, 6), part(theta, sizes, 7));
  matrix[P, P] precision = precision_from_cholesky(cholesky);
  array[9] int end = cumulative_sum(point_sizes);
  vector[end[9]] point;  // what the plane depends on
  point[1 : end[3]] = head(theta, end[3]);
  point[(end[3] + 1) : end[4]] = effect_in_nodes ? part(theta, sizes, 4) : person_effect;

  target += log_prior + sum(person_copies) * population_constant(cholesky, df);
  if (sampled) {
    array[P] vector[N] deviation;
    for (p in 1 : P) {
      deviation[p] = w * (mean_coefficient .* mean_role[p]);
      for (i in 1 : N) {
        int at = (p - 1) * N + i;
        deviation[p, i] = preference[at] - deviation[p, i];
        point[end[4] + at] = regressor_of(preference[at], regressor_form[p]);
        target += tilt[p] * preference[at];
      }
    }
    target += population_kernel(squared_distance(deviation, precision, N), df, P);
  } else {
    point[(end[5] + 1) : end[6]] = mean_coefficient;
    point[(end[6] + 1) : end[7]] = to_vector(precision);
    point[(end[7] + 1) : end[8]] = df;
  }
  for (m in 1 : sizes[9]) {
    real mistake_rate = part(theta, sizes, 9)[m];
    point[end[8] + m] = logit(mistake_rate);
    target += answered_rows[m] * log1m(mistake_rate);
  }
  if (effects) {
    real effect_sd = part(theta, sizes, 4)[1];
    target += -0.5 * dot_self(person_effect) / square(effect_sd)
              - N * log(effect_sd * sqrt(2 * pi()));
  }

  // The outcome's terms that are the same at every node.
  if (sizes[3]) {
    target += -exact_rows * log(part(theta, sizes, 3)[1]);
  }
  for (c in 2 : (link == 1 ? sizes[2] : 0)) {
    target += category_rows[c] * log1m_exp(cut[c - 1] - cut[c]);
  }

  array[2, end[9]] int digits = to_digits(point);
  target += dot_product(likelihood_plane(from_digits(digits), point_sizes, x, role, lower_bound,
                                         upper_bound, category, w, mean_role, node_value,
                                         regressor_at, node_log_weight, node_mistakes, node_group,
                                         link, sampled, first_node, group_nodes, group_people,
                                         person_copies, person_rows, row_copies, width, steepest),
                        append_row(1, point));
}
