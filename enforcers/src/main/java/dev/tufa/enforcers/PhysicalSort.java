package dev.tufa.enforcers;

/** Puts the rows of each partition in {@link #order()}. */
public final class PhysicalSort extends PhysicalRel {
    PhysicalSort(Header header) {
        super(header);
    }

    @Override
    public boolean isEnforcer() {
        return true;
    }

    @Override
    protected PhysicalSort with(Header header) {
        return new PhysicalSort(header);
    }
}
