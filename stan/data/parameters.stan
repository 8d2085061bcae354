// The parameters are pieces of one vector, so that constraints and priors can be data.
int<lower=1> D;
array[n_terms] int coefficient_at;
array[n_cuts] int cut_at;
array[has_sigma] int sigma_at;
array[sum(grouping_terms)] int effect_sd_at;
array[n_effect_partials] int effect_partial_at;
array[n_mean_terms] int mean_coefficient_at;
array[P] int population_sd_at;
array[choose(P, 2)] int population_partial_at;
array[student_t] int df_at;
int<lower=0> n_loadings;
int<lower=0> n_noises;
int<lower=0> n_error_scales;
int<lower=0> n_careless;
array[n_loadings] int shift_at;
array[n_loadings] int loading_at;
array[n_noises] int noise_at;
array[n_error_scales] int error_scale_at;
array[n_careless] int careless_at;

array[D] int<lower=1, upper=5> constraint;
vector[D] least;
vector[D] most;
int<lower=0> n_ridges;
array[n_ridges, 5] int ridge_at;
vector[n_ridges] ridge_centre;

matrix[D, D] prior_view;  // the combinations that the priors are about
vector[D] prior_location;
vector[D] prior_scale;
vector[D] prior_df;
matrix[D, 2] prior_shape;
