package dev.tufa.conformance.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A piece of SQL that knows how to become smaller.
 *
 * @param kind pieces of one kind can stand for each other; null for a piece that nothing replaces
 * @param template the text, with {@code $} for each child
 * @param minimal the least text that can stand here, or null
 */
record Sql(Object kind, String template, List<Sql> children, String minimal) {
    static Sql of(String template, Sql... children) {
        return new Sql(null, template, List.of(children), null);
    }

    static Sql value(Type type, String template, Sql... children) {
        return new Sql(type, template, List.of(children), type.literals.get(0));
    }

    /** A clause that may be left out. */
    static Sql optional(String template, Sql... children) {
        return new Sql(null, template, List.of(children), "");
    }

    static Sql join(String separator, List<Sql> items) {
        return new Sql(null, String.join(separator, Collections.nCopies(items.size(), "$")), items, null);
    }

    Sql ofKind(Object newKind) {
        return new Sql(newKind, template, children, minimal);
    }

    /** Every piece that is one step smaller, the boldest steps first. */
    List<Sql> smaller() {
        List<Sql> steps = new ArrayList<>();
        if (minimal != null && !template.equals(minimal)) {
            steps.add(new Sql(null, minimal, List.of(), null));
        }
        if (kind != null) {
            children.stream()
                    .flatMap(Sql::descendants)
                    .filter(piece -> kind.equals(piece.kind))
                    .forEach(steps::add);
        }
        for (int i = 0; i < children.size(); i++) {
            for (Sql child : children.get(i).smaller()) {
                List<Sql> replaced = new ArrayList<>(children);
                replaced.set(i, child);
                steps.add(new Sql(kind, template, replaced, minimal));
            }
        }
        return steps;
    }

    /** The same SQL with each literal replaced by the one {@code steps} further on in its type's list. */
    Sql withOtherLiterals(int steps) {
        if (kind instanceof Type type && type.literals.contains(template)) {
            return value(type, type.literals.get((type.literals.indexOf(template) + steps) % type.literals.size()));
        }
        return new Sql(
                kind,
                template,
                children.stream().map(child -> child.withOtherLiterals(steps)).toList(),
                minimal);
    }

    private Stream<Sql> descendants() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Sql::descendants));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        Iterator<Sql> next = children.iterator();
        template.chars().forEach(c -> text.append(c == '$' ? next.next() : Character.toString(c)));
        return text.toString();
    }
}
