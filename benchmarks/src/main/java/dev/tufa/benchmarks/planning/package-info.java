/** Suites that measure how long planning takes, and how good its join orders are. */
package dev.tufa.benchmarks.planning;
