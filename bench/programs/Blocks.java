/** Prints the nanoseconds that a small malloc and its free take, in the fastest batch of four seconds. */
public class Blocks {
    static final int BATCH = 200_000;

    public static void main(String[] args) throws Exception {
        java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        long fastest = Long.MAX_VALUE;
        for (long end = System.nanoTime() + 4_000_000_000L; System.nanoTime() < end; ) {
            long start = System.nanoTime();
            for (int i = 0; i < BATCH; i++) unsafe.freeMemory(unsafe.allocateMemory(200));
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        System.out.println((double) fastest / BATCH);
    }
}
