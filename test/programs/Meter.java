import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The JVM's own meters, and the totals that a program prints as "truth NAME VALUE". */
final class Meter {
    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Map<String, Long> TOTALS = new ConcurrentHashMap<>();
    static volatile long sink;

    static long cpu() { return THREADS.getCurrentThreadCpuTime(); }

    static long allocated() { return THREADS.getThreadAllocatedBytes(Thread.currentThread().getId()); }

    static void spin(int steps) {
        long x = sink;
        for (int i = 0; i < steps; i++) x = x * 6364136223846793005L + (x >>> 29) + i;
        sink = x;
    }

    static void spinUntil(long cpuNanos) {
        while (cpu() < cpuNanos) spin(20_000);
    }

    /** Uses about that much of the thread's CPU time, and returns how much exactly. */
    static long burn(double millis) {
        long start = cpu();
        spinUntil(start + (long) (millis * 1e6));
        return cpu() - start;
    }

    static void add(String name, long amount) { TOTALS.merge(name, amount, Long::sum); }

    static void report() { TOTALS.forEach((name, total) -> System.out.println("truth " + name + " " + total)); }
}
