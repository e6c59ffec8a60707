/**
 * The search for a join order, over sets of relations and numbers alone. {@link dev.tufa.rules.join.search.JoinSearch}
 * picks the algorithm that a {@link dev.tufa.rules.join.search.JoinGraph}'s shape and the budget allow.
 */
package dev.tufa.rules.join.search;
