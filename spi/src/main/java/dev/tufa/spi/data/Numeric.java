package dev.tufa.spi.data;

import java.math.BigDecimal;

/** A value of DECIMAL with no declared precision. It keeps its own scale, which equality and order ignore. */
public record Numeric(BigDecimal value) implements Comparable<Numeric> {
    @Override
    public boolean equals(Object other) {
        return other instanceof Numeric that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return value.stripTrailingZeros().hashCode();
    }

    @Override
    public int compareTo(Numeric other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value.toPlainString();
    }
}
