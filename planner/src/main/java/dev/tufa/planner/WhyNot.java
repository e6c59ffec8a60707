package dev.tufa.planner;

import dev.tufa.rules.hint.BoundHint;
import dev.tufa.rules.hint.Choices;
import dev.tufa.rules.hint.Hint;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why the optimizer did not choose the plan that some hints ask for.
 *
 * @param alternative the cheapest plan that follows the hints; null if it is illegal, or is the chosen one
 * @param flip null if no single estimate was found that would change the choice
 */
public record WhyNot(
        String hints,
        Verdict verdict,
        String reason,
        Plan chosen,
        @Nullable Plan alternative,
        @Nullable Flip flip) {
    /** The short answer. */
    public enum Verdict {
        /** The plan follows the hints as it is. */
        CHOSEN,
        /** No plan follows them. */
        ILLEGAL,
        /** The alternative is better, but the search for join orders gave up before it got there. */
        OUTSIDE_SEARCH_BUDGET,
        /** The alternative is priced no higher, but is of a kind that the search never tries unasked. */
        NOT_WEIGHED,
        COSTS_MORE
    }

    /** Sums of the same costs in another order differ in their last digits. */
    private static final double ROUNDING = 1 + 1e-9;

    static WhyNot ask(Inquiry inquiry, String hints) {
        Plan chosen = inquiry.plan();
        List<BoundHint> asked = read(hints, chosen);
        if (asked.stream().allMatch(chosen.choices()::follows)) {
            return new WhyNot(hints, Verdict.CHOSEN, "that is the chosen plan", chosen, null, null);
        }
        Plan alternative = inquiry.plan(hints);
        Choices granted = alternative.choices();
        String refusals = alternative.search().steering().hints().stream()
                .limit(asked.size())
                .filter(hint -> !granted.follows(hint))
                .map(granted::reason)
                .distinct()
                .collect(Collectors.joining("; "));
        if (!refusals.isEmpty()) {
            return new WhyNot(hints, Verdict.ILLEGAL, "it is illegal: " + refusals, chosen, null, null);
        }
        Flip flip = Flip.find(chosen, alternative, count -> {
            Plan plan = inquiry.plan(count);
            return read(hints, plan).stream().allMatch(plan.choices()::follows);
        });
        return compare(hints, chosen, alternative, flip, inquiry.settings().searchBudget());
    }

    private static List<BoundHint> read(String hints, Plan plan) {
        List<BoundHint> read = plan.search().steering().bind(hints, fault -> {
            throw invalid("WHY_NOT cannot use " + fault.hint() + ": " + fault.reason());
        });
        if (read.isEmpty() || read.stream().anyMatch(hint -> hint.hint().kind() == Hint.Kind.ROWS)) {
            throw invalid("WHY_NOT takes hints that ask for a plan, such as 'JOIN_ORDER(a b)' or 'BROADCAST(a)'");
        }
        return read;
    }

    private static TufaException invalid(String reason) {
        return new TufaException(SqlState.INVALID_PARAMETER_VALUE, reason);
    }

    private static WhyNot compare(String hints, Plan chosen, Plan alternative, @Nullable Flip flip, long budget) {
        double ownOrder = chosen.search().joinCost();
        double otherOrder = alternative.search().joinCost();
        String orders = against(otherOrder, ownOrder);
        String totals = against(alternative.cost().total(), chosen.cost().total());
        Verdict verdict = Verdict.COSTS_MORE;
        String reason;
        if (!chosen.exact() && otherOrder * ROUNDING < ownOrder) {
            verdict = Verdict.OUTSIDE_SEARCH_BUDGET;
            reason = "it was outside the search budget of " + Explain.count((double) budget)
                    + ", and its joins are priced lower: " + orders;
        } else if (alternative.cost().total() > chosen.cost().total() * ROUNDING) {
            reason = "it costs more: " + totals;
        } else if (otherOrder > ownOrder * ROUNDING) {
            reason = "it costs more in the search for join orders, which counts the rows that joins keep from scans: "
                    + orders;
        } else {
            verdict = Verdict.NOT_WEIGHED;
            reason = "it costs no more (" + totals + "), but the search does not try such a plan unasked";
        }
        return new WhyNot(hints, verdict, reason, chosen, alternative, flip);
    }

    /** Where both costs print alike, their difference tells them apart. */
    private static String against(double other, double own) {
        String text = Explain.millis(other) + " ms against " + Explain.millis(own);
        return Explain.millis(other).equals(Explain.millis(own)) && own > 0 && other > own * ROUNDING
                ? String.format(Locale.ROOT, "%s (%.2g%% more)", text, 100 * (other / own - 1))
                : text;
    }

    public String text() {
        return WhyNotReport.text(this);
    }

    public String json() {
        return WhyNotReport.json(this);
    }
}
