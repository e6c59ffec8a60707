package dev.tufa.execution.codegen;

import org.apache.calcite.rel.type.RelDataType;

/** A column of the row that a kernel is working on: a value in variables, or one still in a batch. */
public sealed interface Column permits Value, StoredColumn {
    RelDataType type();

    Value read(Block block);
}
