package dev.tufa.execution.codegen;

/** A generated loop over one batch. It has no state, so one instance serves every thread of every query of its shape. */
public abstract class Kernel {
    public abstract void run(Frame frame, int size);
}
