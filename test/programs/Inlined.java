/** Spends its time on one line of a method that the JIT inlines, next to a call that it does not. */
public class Inlined {
    static long heavy(long x) {
        return ((((x * x ^ 11) * x ^ 13) * x ^ 17) * x ^ 19) * x ^ x >>> 7 ^ x << 9; // line 4
    }

    static void light() { Meter.sink++; }

    static long outer(long x) {
        for (int i = 0; i < 2_000; i++) {
            x = heavy(x); // line 11
        }
        light();
        return x;
    }

    public static void main(String[] args) {
        long x = 1;
        for (long end = Meter.cpu() + 1_000_000_000L; Meter.cpu() < end; ) {
            for (int i = 0; i < 50; i++) x = outer(x);
        }
        Meter.sink = x;
    }
}
