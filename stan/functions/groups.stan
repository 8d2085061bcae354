// Group effects. A grouping's effects lie group by group, and term by term within a group.
//
// To the data, a group's effects look like a normal likelihood with some information matrix and
// some score at zero. With the prior, that gives a conditional mean and covariance, by which the
// sampled numbers are shifted and scaled. So an effect is centred where its data are strong and
// not where they are weak. Any approximation gives the same posterior.

// The score is linear in the coefficients and in the effects of outer groupings. Where it follows
// the regressors, further columns hold its slopes on them.
matrix effect_scores(int first, int last, vector coefficients, vector outer_effects,
                     data vector at_zero, data array[] matrix coupling, data matrix parent_weight,
                     array[,] int parent_effect) {
  matrix[last - first + 1, size(coupling)] score;
  for (h in 1 : size(coupling)) {
    score[ : , h] = coupling[h, first : last] * -coefficients;
  }
  score[ : , 1] += at_zero[first : last]
                   - sparse_product(parent_weight[first : last], parent_effect[ : , first : last],
                                    outer_effects);
  return score;
}

// The effects, and the log Jacobian. `weight` scales the data's score and information. With no
// `standard` numbers, the effects are at their conditional means.
tuple(matrix, real) centred_effects(vector standard, matrix score, data matrix information,
                                    real weight, matrix prior_precision) {
  int q = rows(prior_precision);
  matrix[rows(score), cols(score)] effect = weight * score;
  matrix[q, q] root;  // the Cholesky factor of one group's conditional precision
  real log_jacobian = 0;
  for (group in 1 : (rows(score) %/% q)) {
    int before = (group - 1) * q;
    for (a in 1 : q) {
      for (b in 1 : a) {
        real rest = weight * information[before + a, b] + prior_precision[a, b];
        for (c in 1 : (b - 1)) {
          rest -= root[a, c] * root[b, c];
        }
        root[a, b] = a == b ? sqrt(rest) : rest / root[b, b];
      }
      log_jacobian -= log(root[a, a]);
    }
    for (h in 1 : cols(score)) {
      for (a in 1 : q) {
        for (c in 1 : (a - 1)) {
          effect[before + a, h] -= root[a, c] * effect[before + c, h];
        }
        effect[before + a, h] /= root[a, a];
      }
      for (step in 1 : q) {
        int a = q + 1 - step;
        if (h == 1 && rows(standard)) {
          effect[before + a, h] += standard[before + a];
        }
        for (c in (a + 1) : q) {
          effect[before + a, h] -= root[c, a] * effect[before + c, h];
        }
        effect[before + a, h] /= root[a, a];
      }
    }
  }
  return (effect, log_jacobian);
}

// A row for each group.
matrix by_group(vector effect, int q) {
  return to_matrix(effect, q, rows(effect) %/% q)';
}

// Person effects that are linear in the regressors, with a row for each node.
matrix effects_at_nodes(matrix effect, int q, array[] int person, matrix regressor) {
  matrix[size(person), q] at_node;
  for (k in 1 : size(person)) {
    for (a in 1 : q) {
      int own = (person[k] - 1) * q + a;
      at_node[k, a] = effect[own, 1];
      for (h in 2 : cols(effect)) {
        at_node[k, a] += effect[own, h] * regressor[k, h - 1];
      }
    }
  }
  return at_node;
}
