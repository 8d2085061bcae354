// Nodes. Strata with the same answers share theirs. If they are sampled, or person effects follow
// them, each person is a stratum with nodes of its own.
int<lower=0, upper=1> sampled;
int<lower=1> T;
array[n_strata] int<lower=1> stratum_first_node;
array[n_strata] int<lower=1> stratum_nodes;

// Fixed nodes: values on the population's scale, regressors, and the rule's weights.
matrix[sampled ? 0 : T, P] node_value;
matrix[sampled ? 0 : T, n_regressors + effect_in_nodes] node_regressor;
vector[T] node_log_weight;

// Sampled nodes: the finite ends of the cell that each one lies in.
matrix[sampled * T, P] cell_lower;
matrix[sampled * T, P] cell_upper;
