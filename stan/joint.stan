// A regression on preferences that tasks only bound, estimated jointly with them. Each person
// contributes one integral over their preferences z:
//
//   population(z | covariates, groups) * P(answers | z) * P(outcomes | z, group effects)
//
// It is a weighted sum over nodes. These are either fixed by a quadrature rule, or sampled.
functions {
  // The same numbers, as constants: see without_gradient.hpp.
  real without_gradient(real x);
  vector without_gradient(vector x);
  matrix without_gradient(matrix x);

  #include functions/constraints.stan
  #include functions/priors.stan
  #include functions/design.stan
  #include functions/population.stan
  #include functions/groups.stan
  #include functions/sampled.stan
  #include functions/answers.stan
  #include functions/links.stan
  #include functions/node_sum.stan
  #include functions/likelihood.stan
}
data {
  // People. Identical ones come once, with a count. Those who share their nodes and their
  // population mean form a stratum. Strata, their people and those people's rows come in order.
  int<lower=1> N;
  int<lower=1> n_strata;
  array[N] int<lower=1, upper=n_strata> stratum;
  array[N] int<lower=1> person_copies;
  array[N] int<lower=0> person_rows;

  // Preferences, and their population: normal, or Student-t.
  int<lower=0> P;
  int<lower=0, upper=1> student_t;
  int<lower=0> n_mean_terms;
  matrix[n_strata, n_mean_terms] w;
  matrix[n_mean_terms, P] in_mean;  // 1 where a term is in that preference's mean
  array[P] int<lower=0, upper=1> omits_jacobian;  // 1 for a log scale whose Jacobian is left out

  // Measures, other than exact intervals. Each has a place among the parameters of each kind, or 0.
  int<lower=0> M;
  array[M] int<lower=1, upper=P> measure_preference;
  array[M] int<lower=0> loading_of;
  array[M] int<lower=0> noise_of;
  vector<lower=0>[M] stated_noise;  // from a stated reliability, in sds of what is measured
  array[M] int<lower=0> error_scale_of;
  array[M, 3] int<lower=1> careless_of;  // counted after a share that is fixed at 0
  array[M] int<lower=0> list_rows;

  // Outcomes. A row says that a latent outcome lies between two bounds, which may be equal. Each
  // is a number times one of 1, the cut-points and 1 / sigma. There may be no rows at all.
  int<lower=0> R;
  int<lower=1, upper=3> link;
  int<lower=0> n_cuts;
  int<lower=0, upper=1> has_sigma;
  array[R] int<lower=1> row_copies;
  matrix[R, 2] bound;
  array[2, R] int<lower=1, upper=1 + n_cuts + has_sigma> bound_unit;
  vector[n_cuts + 1] category_rows;
  int<lower=0> exact_rows;

  // The regression. A regressor is a function of one preference, such as log(r).
  int<lower=0> n_terms;
  int<lower=0> n_regressors;
  array[n_regressors] int<lower=1, upper=P> regressor_preference;
  array[n_regressors] int<lower=1, upper=3> regressor_form;
  array[n_regressors] int<lower=0, upper=1> regressor_squared;
  int<lower=0, upper=1> effect_in_nodes;  // then the person's effect is the last regressor
  matrix[R, n_terms + effect_in_nodes] x;
  array[n_terms + effect_in_nodes] int<lower=0, upper=n_regressors + 1> multiplies;  // 0 for none

  // Groupings. Each group has an effect for each term, in the outcome or in a preference's mean.
  int<lower=0> n_groupings;
  array[n_groupings] int<lower=1> grouping_groups;
  array[n_groupings] int<lower=1> grouping_terms;
  int<lower=0> n_effects;
  int<lower=0> n_effect_partials;
  int<lower=0> most_term_pairs;  // a pair's correlation is 0, or one of the parameters
  array[n_groupings, most_term_pairs] int<lower=1, upper=1 + n_effect_partials> partial_of_pair;
  int<lower=0> effects_per_row;
  matrix[R, effects_per_row] row_z;  // a row's design, and the effects that it multiplies
  array[effects_per_row, R] int<lower=1, upper=n_effects> row_effect;
  int<lower=0> effects_per_mean;
  array[P] matrix[n_strata, effects_per_mean] mean_z;
  array[P, effects_per_mean, n_strata] int<lower=1, upper=n_effects> mean_effect;

  #include data/parameters.stan
  #include data/nodes.stan
  #include data/answers.stan
  #include data/preconditioner.stan
}
transformed data {
  #include data/derived.stan
}
parameters {
  // Linear maps of these give the unconstrained parameters, so that they are near N(0, 1).
  vector[D + n_positions + n_sampled_effects] raw;
}
transformed parameters {
  vector[n_terms] coefficient;
  vector[n_cuts] cut;
  vector[has_sigma] sigma;
  vector[sum(grouping_terms)] effect_sd;
  vector[n_effect_partials] effect_partial;  // partial correlations
  vector[n_mean_terms] mean_coefficient;
  vector[P] population_sd;
  vector[choose(P, 2)] population_partial;
  vector[student_t] df;
  vector[n_loadings] shift;
  vector[n_loadings] loading;
  vector[n_noises] noise;
  vector[n_error_scales] error_scale;
  vector[n_careless] careless;
  real log_prior;
  {
    vector[D] theta = constrain_jacobian(centre + whitening * head(raw, D), constraint, least, most,
                                         funnel_width, funnel_end);
    for (k in 1 : n_ridges) {
      theta[ridge_at[k]] = straighten_jacobian(theta[ridge_at[k]], least[ridge_at[k, 2 : 3]],
                                               ridge_centre[k]);
    }
    coefficient = theta[coefficient_at];
    cut = theta[cut_at];
    sigma = theta[sigma_at];
    effect_sd = theta[effect_sd_at];
    effect_partial = theta[effect_partial_at];
    mean_coefficient = theta[mean_coefficient_at];
    population_sd = theta[population_sd_at];
    population_partial = theta[population_partial_at];
    df = theta[df_at];
    shift = theta[shift_at];
    loading = theta[loading_at];
    noise = theta[noise_at];
    error_scale = theta[error_scale_at];
    careless = theta[careless_at];
    log_prior = student_t_priors(prior_view * theta, prior_location, prior_scale, prior_df)
                + beta_priors(theta, least, prior_shape);
  }
}
model {
  vector[rows(own_scale)] standard = own_scale .* tail(raw, rows(own_scale));
  matrix[P, P] cholesky = scale_cholesky(population_sd, population_partial);
  matrix[P, P] precision = precision_from_cholesky(cholesky);
  // A column of constants, then slopes on the regressors for person effects that follow them.
  matrix[n_effects, 1 + n_followed] effect = rep_matrix(0, n_effects, 1 + n_followed);
  matrix[followed_terms, followed_terms] person_precision;
  matrix[n_strata, P] location;
  matrix[sampled * T, P] sampled_value;
  matrix[sampled * T, n_regressors] sampled_regressor;
  vector[weights_vary * T] log_weight = zeros_vector(weights_vary * T);

  // Priors.
  target += log_prior;

  // Each group's effects are multivariate normal. They are sampled as standardised deviations
  // from an approximation to their conditional posterior.
  for (g in 1 : (n_groupings - effect_in_nodes)) {
    int q = grouping_terms[g];
    int first = first_effect[g];
    int last = first + q * grouping_groups[g] - 1;
    matrix[q, q] effect_cholesky = scale_cholesky(
        segment(effect_sd, first_term[g], q),
        append_row(0, effect_partial)[partial_of_pair[g, 1 : choose(q, 2)]]);
    matrix[q, q] effect_precision = precision_from_cholesky(effect_cholesky);
    real log_jacobian;
    (effect[first : last], log_jacobian) = centred_effects(
        standard[(n_positions + first) : (n_positions + min(last, n_sampled_effects))],
        effect_scores(first, last, append_row(append_row(coefficient, cut), mean_coefficient),
                      effect[ : , 1], score, coupling, parent_weight, parent_effect),
        information[first : last],
        inv_square(append_row(append_row(1, sigma), population_sd)[grouping_noise[g]]),
        effect_precision);
    target += log_jacobian + grouping_groups[g] * log_normaliser(effect_cholesky, zeros_vector(0));
    if (n_followed && g == n_groupings) {
      person_precision = effect_precision;
    } else {
      target += -0.5 * sum(squared_distance(by_group(effect[first : last, 1], q), effect_precision));
    }
  }

  // Preferences follow their population. At fixed nodes, its kernel is part of the final sum.
  for (p in 1 : P) {
    location[ : , p] = w * (mean_coefficient .* in_mean[ : , p]);
    if (effects_per_mean) {
      location[ : , p] += sparse_product(mean_z[p], mean_effect[p], effect[ : , 1]);
    }
  }
  target += sum(person_copies) * log_normaliser(cholesky, df);
  if (sampled) {
    (sampled_value, log_weight) = sampled_nodes(to_matrix(head(standard, n_positions), N, P),
                                                location, population_sd, student_t, entry_stratum,
                                                cell_lower, cell_upper);
    sampled_regressor = regressors_at(sampled_value, regressor_preference, regressor_form,
                                      regressor_squared);
    log_weight += log_kernel(squared_distance(sampled_value - location[entry_stratum], precision),
                             df, P);
    for (p in 1 : P) {
      if (omits_jacobian[p]) {
        log_weight += sampled_value[ : , p];
      }
    }
  }

  // Person effects that follow the regressors have their density at each node.
  if (n_followed) {
    log_weight -= 0.5 * squared_distance(
        effects_at_nodes(effect[first_effect[n_groupings] : ], followed_terms, entry_stratum,
                         sampled ? sampled_regressor : node_regressor),
        person_precision);
  }

  // Answers, given the preferences. An exact interval needs no term: its nodes lie inside it.
  for (m in 1 : M) {
    int p = measure_preference[m];
    int n = n_pairs[m];
    int cells = n_margins[m];
    vector[3] share = append_row(0, careless)[careless_of[m]];
    vector[n] chance;
    vector[n_products[m]] of_rows;
    if (list_rows[m]) {
      of_rows = list_chances(margin[m, 1 : cells, 1 : list_rows[m]],
                             answered[m, 1 : list_rows[m], 1 : n_row_sets[m]],
                             point_and_rows[m, 1 : n_products[m]],
                             margin_against[m, 1 : n_products[m]], error_scale[error_scale_of[m]]);
    }
    if (noise_of[m] || stated_noise[m] > 0) {
      array[n_points[m]] int at = point_node[m, 1 : n_points[m]];
      real slope = loading_of[m] ? loading[loading_of[m]] : 1;
      real noise_sd = noise_of[m] ? noise[noise_of[m]]
                      : stated_noise[m] * abs(slope) * population_sd[p];
      vector[n_points[m]] shown = (loading_of[m] ? shift[loading_of[m]] : 0)
                                  + slope * (sampled ? sampled_value[at, p] : node_value[at, p]);
      chance = list_rows[m]
               ? to_vector(to_matrix(of_rows, n_products[m] %/% cells, cells)
                           * cell_chances(grid_edge[m, 1 : (cells - 1)], shown, noise_sd))
               : interval_chances(pair_bound[m], shown, pair_point[m, 1 : n], noise_sd);
    } else {
      chance = list_rows[m] ? of_rows : pair_careful[m, 1 : n];
    }
    if (max(careless_of[m]) > 1) {
      chance = (1 - sum(share)) * chance + pair_careless[m, 1 : n] * share;
    }
    log_weight += log(chance + 1e-300)[node_pair[m]];
  }

  // Outcomes, given all of the above: the terms that every node shares, and the sum over nodes.
  if (has_sigma) {
    target += -exact_rows * log(sigma[1]);
  }
  for (c in 2 : (link == LOGISTIC() ? n_cuts : 0)) {
    target += category_rows[c] * log1m_exp(cut[c - 1] - cut[c]);
  }
  {
    // In units of the outcome's error.
    real error_sd = has_sigma ? sigma[1] : 1;
    vector[cols(x)] beta = append_row(coefficient, tail(effect_sd, effect_in_nodes)) / error_sd;
    vector[1 + n_cuts + has_sigma] unit = append_row(append_row(1, cut), inv(sigma));
    vector[n_terms] beta_limit = error_sd * steepest ./ hypot(funnel_width[coefficient_at], coefficient);
    if (has_sigma) {
      effect /= error_sd;
    }
    target += tangent(
        log_likelihood(
            without_gradient(beta), without_gradient(effect), without_gradient(unit),
            without_gradient(location), without_gradient(precision), without_gradient(df),
            without_gradient(log_weight), without_gradient(sampled_regressor),
            without_gradient(beta_limit), (x, multiplies, row_z, row_effect),
            (link, bound, bound_unit, row_copies),
            (entry_value, entry_stratum, entry_node, entry_log_weight, node_regressor),
            (first_entry, first_node, person_nodes, first_row, person_copies)),
        {beta, to_vector(effect), unit, to_vector(location), to_vector(precision), df, log_weight,
         to_vector(sampled_regressor)});
  }
}
