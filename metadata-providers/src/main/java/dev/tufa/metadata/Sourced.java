package dev.tufa.metadata;

/** A count of rows, or a share of them, with where it came from. */
record Sourced(double value, Source source) {
    static Sourced exact(double value) {
        return new Sourced(value, Source.EXACT);
    }

    static Sourced guess(double value) {
        return new Sourced(value, Source.GUESS);
    }

    Sourced times(Sourced other) {
        return new Sourced(value * other.value, source.weakest(other.source));
    }

    Sourced with(double newValue) {
        return new Sourced(newValue, source);
    }
}
