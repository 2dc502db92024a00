import java.util.stream.IntStream;

/** Calls a tiny method on so many threads, and prints the nanoseconds of a call in the median batch. */
public class Calls {
    static final int BATCH = 200_000, BATCHES = 61;

    static long step(long state) { return state * 31 + (state >>> 7) + 1; }

    static long batch() {
        long start = System.nanoTime(), state = start;
        for (int i = 0; i < BATCH; i++) state = step(state);
        Workloads.sink = state;
        return System.nanoTime() - start;
    }

    public static void main(String[] args) {
        System.out.println(IntStream.range(0, Integer.parseInt(args[0])).parallel()
                .mapToLong(thread -> IntStream.range(0, BATCHES).mapToLong(i -> batch()).sorted().toArray()[BATCHES / 2])
                .average().getAsDouble() / BATCH);
    }
}
