package dev.tufa.enforcers;

/**
 * Moves rows between partitions, so as to deliver {@link #distribution()}: by the hash of its keys, to every
 * partition, or to a single one. A gather that has an {@link #order()} merges partitions that are each in that order.
 */
public final class Exchange extends PhysicalRel {
    /** Where an exchange sends a row. */
    public enum Kind {
        HASH,
        BROADCAST,
        GATHER
    }

    Exchange(Header header) {
        super(header);
    }

    public Kind kind() {
        return switch (distribution().kind()) {
            case HASH -> Kind.HASH;
            case BROADCAST -> Kind.BROADCAST;
            case SINGLE -> Kind.GATHER;
            case ANY, GROUPED -> throw new IllegalStateException("An exchange delivers an exact distribution");
        };
    }

    @Override
    public boolean isEnforcer() {
        return true;
    }

    @Override
    protected Exchange with(Header header) {
        return new Exchange(header);
    }
}
