/**
 * Works in short bursts, which on a crowded machine begin at the kernel's ticks. It sleeps in Java, or with an
 * argument in native code, beside a thread that never does.
 */
public class Bursts {
    static volatile boolean done;

    static long early() { return Meter.burn(1.5); }
    static long late() { return Meter.burn(1); }
    static void steady() { while (!done) Meter.spin(1_000_000); }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) System.load(System.getProperty("signals"));
        Thread other = new Thread(() -> {
            steady();
            Meter.add("steady", Meter.cpu());
        }, "steady");
        Thread bursts = new Thread(() -> {
            Meter.add("interruptions", 0);
            while (Meter.cpu() < 1_500_000_000L) {
                Meter.add("Bursts.early", early());
                Meter.add("Bursts.late", late());
                if (args.length == 0) java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
                else if (Signals.napIsInterrupted()) Meter.add("interruptions", 1);
            }
            Meter.add("bursts", Meter.cpu());
            done = true;
        }, "bursts");
        other.start();
        bursts.start();
        other.join();
        Meter.report();
    }
}
