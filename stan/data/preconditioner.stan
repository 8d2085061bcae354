// What shapes the sampler's path, and leaves the posterior alone.
vector[D] centre;  // the unconstrained posterior's rough mean and Cholesky factor
matrix[D, D] whitening;
vector[D] funnel_width;
vector[D] funnel_end;
vector[n_terms] steepest;  // limits a funnel's gradient, on its unconstrained scale

// Person effects come last. In a linear model their approximation is exact, and none is sampled.
int<lower=0, upper=n_effects> n_sampled_effects;
vector[sampled * N * P + n_sampled_effects] own_scale;  // rough sds of the other raw numbers

// A normal approximation to what the data say of each effect: see functions/groups.stan.
int<lower=0, upper=n_regressors> n_followed;
int<lower=0> most_terms;
int<lower=0> parents_per_effect;
array[n_groupings] int<lower=1, upper=1 + has_sigma + P> grouping_noise;
matrix[n_effects, most_terms] information;
vector[n_effects] score;
array[1 + n_followed] matrix[n_effects, n_terms + n_cuts + n_mean_terms] coupling;
matrix[n_effects, parents_per_effect] parent_weight;
array[parents_per_effect, n_effects] int<lower=1, upper=n_effects> parent_effect;
