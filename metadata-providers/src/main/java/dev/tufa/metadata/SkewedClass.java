package dev.tufa.metadata;

import dev.tufa.metadata.gather.KeyIndex;
import dev.tufa.metadata.gather.Keys;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.ProbeKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A class of equal columns whose keys have slots: one for each frequent key, one for each of a sample of the other
 * keys, and one, the tail, for all the rest.
 */
final class SkewedClass {
    /** The keys that a member brings, and the slot of each, or -1. */
    record KeyList(int relation, ProbeKeys keys, int[] slots, double rowChance) {}

    final KeyClass keys;

    /** The members that are columns of filtered tables, at most one from each relation. */
    final List<KeyClass.Member> members;

    /** The relations of those members. */
    final long relations;

    final double skew;
    final List<KeyList> lists = new ArrayList<>();
    private final List<Origin> origins;
    private KeyIndex index = new KeyIndex(0);
    private int frequent;

    /** By slot, how many of the key's rows were expected among the rows that were drawn. */
    private double[] draws = {};

    private double @Nullable [] standsFor;

    SkewedClass(KeyClass keys, List<KeyClass.Member> members, Columns columns) {
        this.keys = keys;
        this.members = members;
        relations =
                members.stream().mapToLong(member -> 1L << member.relation()).sum();
        origins = members.stream()
                .map(member -> Objects.requireNonNull(columns.origin(member.column())))
                .toList();
        skew = origins.stream().mapToDouble(Origin::skew).max().orElse(1);
    }

    /** Gives slots to a part, from 0 to 1, of each member's keys. */
    void chooseKeys(double part) {
        for (int i = 0; i < members.size(); i++) {
            Origin origin = origins.get(i);
            // Any key that joins is in another member too, so the widest need bring none unless it is skewed.
            if (i < members.size() - 1 || !origin.isKey()) {
                ProbeKeys probe = origin.probeKeys();
                int[] slots = new int[probe.keys().length];
                Arrays.fill(slots, -1);
                lists.add(new KeyList(members.get(i).relation(), probe, slots, part < 1 ? 0 : probe.rowChance()));
            }
        }
        index = new KeyIndex(
                lists.stream().mapToInt(list -> list.slots().length).sum());
        for (KeyList list : lists) {
            place(list, 0, (int) Math.ceil(part * list.keys().frequent()));
        }
        frequent = index.size();
        for (KeyList list : lists) {
            place(list, list.keys().frequent(), list.rowChance() > 0 ? list.slots().length : 0);
        }
        draws = new double[index.size()];
    }

    private void place(KeyList list, int from, int to) {
        for (int i = from; i < to; i++) {
            list.slots()[i] = index.add(list.keys().keys()[i]);
        }
    }

    /** Takes note of a member's counts, on which each key's chance of having been drawn depends. */
    void counted(int relation, double[] counts) {
        for (KeyList list : lists) {
            for (int slot = frequent; list.relation() == relation && slot < draws.length; slot++) {
                draws[slot] += counts[slot] * list.rowChance();
            }
        }
    }

    /** By slot, how many of the tail's keys a drawn key stands for; empty if none was drawn. */
    double[] standsFor() {
        if (standsFor == null) {
            standsFor = new double[frequent == draws.length ? 0 : draws.length];
            for (int slot = frequent; slot < standsFor.length; slot++) {
                standsFor[slot] = draws[slot] > 0 ? 1 / Math.expm1(draws[slot]) : 0;
            }
        }
        return standsFor;
    }

    KeyClass.Member member(int relation) {
        return members.stream()
                .filter(member -> member.relation() == relation)
                .findFirst()
                .orElseThrow();
    }

    int tail() {
        return index.size();
    }

    int nulls() {
        return index.size() + 1;
    }

    int slots() {
        return index.size() + 2;
    }

    int slotOf(long key) {
        int slot = index.find(key);
        return slot < 0 ? tail() : slot;
    }

    int[] slotsOf(Vector vector, int[] rows) {
        long[] values = new Keys().of(vector, vector.capacity());
        int[] slots = new int[rows.length];
        for (int i = 0; i < rows.length; i++) {
            slots[i] = vector.isNull(rows[i]) ? nulls() : slotOf(values[rows[i]]);
        }
        return slots;
    }
}
