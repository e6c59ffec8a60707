/** The nodes of the syntax tree that Calcite has no class for, or whose class lacks part of PostgreSQL's syntax. */
package dev.tufa.sql.tree;
