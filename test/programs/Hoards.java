import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;

/** A leak beside a bounded cache whose entries die old. */
public class Hoards {
    interface Limits { int MOST = Integer.getInteger("most", 20_000); }

    static class Account { int number; }

    static final class Session extends Account implements Limits {
        final List<int[]> history = new LinkedList<>();
    }

    static final Map<Integer, long[]> entries = new HashMap<>();
    static final byte[][] CACHE = new byte[Limits.MOST][];
    static final List<WeakReference<byte[]>> WATCHERS = new ArrayList<>();
    static Session session = new Session();
    static volatile Object kept;

    static void leak(int n) { entries.put(n, new long[254]); }
    static void remember() { session.history.add(new int[252]); }

    static void cache(int n) {
        CACHE[n % CACHE.length] = new byte[1008];
        if (n % 4 == 0) WATCHERS.add(new WeakReference<>(CACHE[n % CACHE.length]));
    }

    public static void main(String[] args) throws Exception {
        int rounds = 160_000;
        for (int n = 0; n < rounds; n++) {
            cache(n);
            if (n % 16 == 0) leak(n);
            if (n % 32 == 0) remember();
            for (int i = 0; i < 4; i++) kept = new byte[1008];
            if (n % 100 == 0) Thread.sleep(1);
        }
        if (args.length > 0) System.gc();
        Meter.add("Hoards.cache", CACHE.length * 1024L);
        Meter.add("Hoards.leak", rounds / 16 * 2048L);
        Meter.report();
    }
}
