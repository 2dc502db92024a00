/** Allocates at the end of a stack of as many frames as its argument says. */
public class DeepWork {
    static volatile Object last;

    static int descend(int frames) {
        if (frames > 0) return descend(frames - 1) + 1;
        long start = Meter.cpu();
        while (Meter.cpu() < start + 1_200_000_000L) {
            for (int i = 0; i < 1000; i++) last = new byte[1008];
        }
        return 0;
    }

    public static void main(String[] args) throws Exception {
        Thread diver = new Thread(null, () -> {
            long start = System.nanoTime();
            descend(Integer.parseInt(args[0]));
            Meter.add("wall", System.nanoTime() - start);
            Meter.add("cpu", Meter.cpu());
            Meter.add("alloc", Meter.allocated());
        }, "diver", 64 << 20);
        diver.start();
        diver.join();
        Meter.report();
    }
}
