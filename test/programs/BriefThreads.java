/** Gives half of its CPU time to threads that live for one millisecond. */
public class BriefThreads {
    static long brief() { return Meter.burn(1); }
    static long lasting() { return Meter.burn(1); }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 1_000; round++) {
            Thread thread = new Thread(() -> Meter.add("BriefThreads.brief", brief()));
            thread.start();
            thread.join();
            Meter.add("BriefThreads.lasting", lasting());
        }
        Meter.report();
    }
}
