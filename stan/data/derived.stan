int n_positions = sampled * N * P;
int weights_vary = sampled || n_followed || M;
int followed_terms = n_followed ? grouping_terms[n_groupings] : 0;

array[n_groupings] int first_term = ones_int_array(n_groupings);
array[n_groupings] int first_effect = ones_int_array(n_groupings);
for (g in 2 : n_groupings) {
  first_term[g] = first_term[g - 1] + grouping_terms[g - 1];
  first_effect[g] = first_effect[g - 1] + grouping_terms[g - 1] * grouping_groups[g - 1];
}

// An entry is one node of one stratum.
int n_entries = sum(stratum_nodes);
array[n_entries] int entry_node;
array[n_entries] int entry_stratum;
array[n_strata] int stratum_first_entry = ones_int_array(n_strata);
for (s in 1 : n_strata) {
  if (s > 1) {
    stratum_first_entry[s] = stratum_first_entry[s - 1] + stratum_nodes[s - 1];
  }
  for (k in 0 : (stratum_nodes[s] - 1)) {
    entry_node[stratum_first_entry[s] + k] = stratum_first_node[s] + k;
    entry_stratum[stratum_first_entry[s] + k] = s;
  }
}
vector[n_entries] entry_log_weight = node_log_weight[entry_node];
matrix[n_entries, sampled ? 0 : P] entry_value;
if (!sampled) {
  entry_value = node_value[entry_node];
}

array[N] int first_entry = stratum_first_entry[stratum];
array[N] int first_node = stratum_first_node[stratum];
array[N] int person_nodes = stratum_nodes[stratum];
array[N + 1] int first_row = cumulative_sum(append_array({1}, person_rows));
