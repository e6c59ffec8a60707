/**
 * Join ordering. {@link dev.tufa.rules.join.JoinPlanner} finds each region of joins in a rewritten plan, flattens it,
 * searches its graph for the best orders, and builds nodes for those alone.
 */
package dev.tufa.rules.join;
