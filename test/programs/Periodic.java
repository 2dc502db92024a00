/** Repeats exactly every millisecond of its own CPU time. */
public class Periodic {
    static void early(long end) { Meter.spinUntil(end); }
    static void late(long end) { Meter.spinUntil(end); }

    public static void main(String[] args) {
        long early = 0, late = 0, cycle = Meter.cpu();
        for (int round = 0; round < 2_000; round++, cycle += 1_000_000) {
            long start = Meter.cpu();
            early(cycle + 300_000);
            long middle = Meter.cpu();
            late(cycle + 1_000_000);
            early += middle - start;
            late += Meter.cpu() - middle;
        }
        Meter.add("Periodic.early", early);
        Meter.add("Periodic.late", late);
        Meter.report();
    }
}
