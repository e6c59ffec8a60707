package dev.tufa.rules.rewrite;

import dev.tufa.rules.rewrite.scalar.ValueRange;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * The result of rewriting.
 *
 * @param roots a plan for each root given, with the same columns
 * @param facts what the plans assume of the tables' rows, beyond their schemas
 */
public record Rewritten(List<RelNode> roots, List<ValueRange> facts) {}
