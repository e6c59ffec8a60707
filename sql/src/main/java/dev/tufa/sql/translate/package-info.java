/**
 * Checks a syntax tree and turns it into relational algebra, in one pass. Calcite's validator lays out the scopes in
 * which names are looked up, and the function registry gives each expression its type.
 *
 * <p>Calcite's own {@code SqlToRelConverter} is not used: it gives wrong answers for some correlations and USING joins,
 * copies a WITH query at each use, and folds casts by rules that are not PostgreSQL's.
 */
package dev.tufa.sql.translate;
