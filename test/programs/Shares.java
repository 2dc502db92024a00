import java.util.Random;

/** Splits its CPU time unevenly between three methods, and sleeps in a fourth. */
public class Shares {
    static long most(double scale) { return Meter.burn(5 * scale); }
    static long some(double scale) { return Meter.burn(2 * scale); }
    static long least(double scale) { return Meter.burn(scale); }
    static void nap() throws InterruptedException { Thread.sleep(2); }

    public static void main(String[] args) throws Exception {
        Random random = new Random(7);
        for (int round = 0; round < 100; round++) {
            double scale = 1 + 2 * random.nextDouble();
            Meter.add("Shares.most", most(scale));
            Meter.add("Shares.some", some(scale));
            Meter.add("Shares.least", least(scale));
            nap();
        }
        Meter.report();
    }
}
