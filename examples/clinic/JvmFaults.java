import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Services that work against the JVM. */
public class JvmFaults {
    static void tidyUp() { System.gc(); }

    public static void explicitGc() {
        Object[] data = new Object[500_000];
        java.util.Arrays.setAll(data, i -> new int[4]);
        Work.paced("janitor", 1, 500, () -> {
            tidyUp();
            Work.sink = data;
        });
    }

    static long checksum(int rounds) {
        long sum = 1;
        for (int i = 0; i < rounds; i++) sum = sum * 31 + (sum >>> 7) + i;
        return sum;
    }

    /** Needs -XX:+UseSerialGC or -XX:+UseParallelGC, under which such a loop has no safepoint. */
    public static void lateSafepoint() {
        for (int i = 0; i < 20_000; i++) Work.sink = checksum(1000);
        Work.paced("batch", 1, 200, () -> Work.sink = checksum(200_000_000));
        Work.paced("uploads", 1, 2, () -> Work.sink = new byte[200_000]);
    }

    static int score(int seed) {
        for (int i = 0; i < 1000; i++) seed = seed * 31 + i;
        return seed;
    }

    /** Needs -XX:CompileCommand=exclude,JvmFaults::score. */
    public static void neverCompiled() { Work.paced("worker", 1, 0, () -> Work.sink = score(Work.random(9))); }

    static final MutableCallSite RULE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle APPLY_RULE = RULE.dynamicInvoker();

    static int applyRules() {
        int sum = 0;
        try {
            for (int i = 0; i < 20_000; i++) sum += (int) APPLY_RULE.invokeExact();
        } catch (Throwable failure) {
            throw new IllegalStateException(failure);
        }
        return sum;
    }

    static void changeRule() { RULE.setTarget(MethodHandles.constant(int.class, Work.random(100))); }

    public static void deoptimization() {
        Work.paced("worker", 1, 0, () -> Work.sink = applyRules());
        Work.paced("admin", 1, 3, JvmFaults::changeRule);
    }

    static void watchThreads() { Work.sink = Thread.getAllStackTraces(); }

    public static void threadDumps() {
        Work.paced("sleeper", 300, 60_000, () -> {});
        Work.paced("watchdog", 1, 5, JvmFaults::watchThreads);
    }
}
