package dev.tufa.functions.regex;

/** Text that allows only so many reads, which is the one way to stop Java's matcher. */
final class MeteredText implements CharSequence {
    /** Thrown by the read that goes over the budget. */
    static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exhausted() {
            super(null, null, false, false);
        }
    }

    private final String text;
    private long reads;

    MeteredText(String text, long reads) {
        this.text = text;
        this.reads = reads;
    }

    @Override
    public char charAt(int index) {
        if (--reads < 0) {
            throw new Exhausted();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
