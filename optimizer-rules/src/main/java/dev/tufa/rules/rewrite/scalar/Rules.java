package dev.tufa.rules.rewrite.scalar;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;

/** Which rules one statement may use, and who hears of their use. */
public final class Rules {
    private final Set<Rule> enabled = EnumSet.allOf(Rule.class);
    private final Consumer<String> listener;

    public Rules(Set<String> disabled, Consumer<String> listener) {
        this.listener = listener;
        enabled.removeIf(rule -> disabled.contains(rule.label()));
    }

    public boolean allow(Rule rule) {
        return enabled.contains(rule);
    }

    /** Asked last, by a rule that is ready to change the plan: returns whether it may, and if so reports it. */
    public boolean fire(Rule rule) {
        if (!allow(rule)) {
            return false;
        }
        listener.accept(rule.label());
        return true;
    }
}
