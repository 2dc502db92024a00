/** Makes exceptions of three kinds in turn, as fast as it can, and a few of a fourth. */
public class Throws {
    @SuppressWarnings("serial")
    static final class Traceless extends RuntimeException {
        Traceless() { super(null, null, false, false); }
    }

    static volatile Object kept;

    static void validate() { throw new IllegalStateException(); }
    static void parse() { Integer.parseInt("x"); }
    static void leave() { throw new Traceless(); }

    static void attempt(int kind) {
        try {
            if (kind == 0) validate();
            else if (kind == 1) parse();
            else leave();
        } catch (RuntimeException e) {
            kept = e;
        }
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 1) Crew.awaitOrder("waiting");
        long rounds = 0;
        for (long end = System.nanoTime() + Long.parseLong(args[0]) * 1_000_000; System.nanoTime() < end; rounds++) {
            for (int kind : new int[] {0, 2, 1, 2}) attempt(kind);
        }
        Meter.add("Throws.validate;java.lang.IllegalStateException", rounds);
        Meter.add("java.lang.NumberFormatException", rounds);
        Meter.add("Throws.leave;Throws$Traceless", 2 * rounds);
        Throwable cause = new Throwable();
        Meter.add("causes", new Error().initCause(cause).getCause() == cause && new Error(cause).getCause() == cause ? 1 : 0);
        Meter.report();
    }
}
