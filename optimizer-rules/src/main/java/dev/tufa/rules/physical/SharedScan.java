package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;

/** Reads the rows of a subplan that runs once, however many nodes read it. The subplan is not an input. */
public final class SharedScan extends PhysicalRel {

    private final String name;
    private final PhysicalRel source;

    SharedScan(Header header, String name, PhysicalRel source) {
        super(header);
        this.name = name;
        this.source = source;
    }

    public String name() {
        return name;
    }

    /** The same object for every reader of one subplan. */
    public PhysicalRel source() {
        return source;
    }

    @Override
    protected SharedScan with(Header header) {
        return new SharedScan(header, name, source);
    }
}
