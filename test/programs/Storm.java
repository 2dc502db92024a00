/** Thousands of threads do nothing. Now and then one works, in two steps, while no other starts. */
public class Storm {
    static long early() { return Meter.burn(2); }
    static long late() { return Meter.burn(2); }

    static void run(Runnable task) throws InterruptedException {
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 1400; round++) {
            for (int i = 0; i < 50; i++) run(() -> {});
            run(() -> {
                Meter.add("Storm.early", early());
                Meter.add("Storm.late", late());
            });
        }
        Meter.report();
    }
}
