// Each measure's answers, padded to the longest. A point is a distinct value of the preferences
// among the nodes, and a pair is an answer at a point.
array[M] int<lower=1> n_points;
array[M] int<lower=1> n_pairs;
int<lower=0> most_points;
array[M, most_points] int<lower=1, upper=T> point_node;
array[M, T] int<lower=1> node_pair;
int<lower=0> most_pairs;
array[M, most_pairs] int<lower=1> pair_point;
array[M] matrix[most_pairs, 2] pair_bound;
// Whether the pair's node is in an exact answer's interval, and its chance for each careless kind.
array[M] vector[most_pairs] pair_careful;
array[M] matrix[most_pairs, 3] pair_careless;

// Lists: see list_chances. With noise, the margins are those of a fine grid of cells and not of the
// points, and the pairs are every answer at every point.
array[M] int<lower=0> n_margins;
array[M] int<lower=0> n_row_sets;
array[M] int<lower=0> n_products;
int<lower=0> most_margins;
int<lower=0> most_rows;
int<lower=0> most_row_sets;
int<lower=0> most_products;
array[M] vector[most_margins] grid_edge;
array[M] matrix[most_margins, most_rows] margin;
array[M] matrix[most_rows, most_row_sets] answered;
array[M, most_products] int<lower=1> point_and_rows;
array[M] vector[most_products] margin_against;
