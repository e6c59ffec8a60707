package dev.tufa.execution.memory;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.junit.jupiter.api.Test;

class MemoryAccountantTest {
    private final MemoryAccountant root = MemoryAccountant.withCeiling(1000);

    @Test
    void aChildIsHeldToItsOwnLimit() {
        MemoryAccountant child = root.child(100);
        child.reserve(100, "a sort");
        TufaException error = assertThrows(TufaException.class, () -> child.reserve(1, "a sort"));
        assertThat(error.state(), is(SqlState.OUT_OF_MEMORY));
        assertThat(error.getMessage(), containsString("a sort needs"));
        assertThat(error.getMessage(), containsString("raise memory_limit"));
        assertThat(root.used(), is(100L));
    }

    @Test
    void childrenShareTheCeiling() {
        MemoryAccountant first = root.child(Long.MAX_VALUE);
        MemoryAccountant second = root.child(Long.MAX_VALUE);
        first.reserve(700, "a join");
        assertThat(second.tryReserve(400), is(false));
        assertThat(second.used(), is(0L));
        first.close();
        assertThat(second.tryReserve(400), is(true));
        assertThat(root.used(), is(400L));
    }

    @Test
    void takesBackWhatAnUnreachableOwnerHeld() {
        root.reserveWhileReachable(root, 300, "a table");
        root.reserveWhileReachable(new Object(), 600, "a table");
        root.reserve(700, "a join");
        assertThat(root.used(), is(1000L));
        assertThrows(TufaException.class, () -> root.reserve(1, "a join"));
    }
}
