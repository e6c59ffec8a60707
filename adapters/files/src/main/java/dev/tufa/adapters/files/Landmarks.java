package dev.tufa.adapters.files;

import java.util.Arrays;

/** Finds the next of a few characters in a text. It searches a String, which the JDK does with vector instructions. */
final class Landmarks {
    private final char[] sought;

    /** Where each character was last found in the window, or the window's length if it is not there. */
    private final int[] found;

    private String window = "";
    private int origin;

    Landmarks(char... sought) {
        this.sought = sought;
        found = new int[sought.length];
    }

    /** Moves to {@code text[from..to)}. */
    void lookAt(char[] text, int from, int to) {
        window = new String(text, from, to - from);
        origin = from;
        Arrays.fill(found, -1);
    }

    /** The first such character's position from one on, or else the window's end. Positions must not go back. */
    int next(int position) {
        int first = window.length();
        for (int i = 0; i < sought.length; i++) {
            if (found[i] < position - origin) {
                int at = window.indexOf(sought[i], position - origin);
                found[i] = at < 0 ? window.length() : at;
            }
            first = Math.min(first, found[i]);
        }
        return origin + first;
    }
}
