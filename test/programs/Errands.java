/** Many short threads, one after another, each of which allocates less than a sampling interval. */
public class Errands {
    static volatile Object kept;

    static void first() { for (int i = 0; i < 40; i++) kept = new byte[1008]; }
    static void second() { for (int i = 0; i < 80; i++) kept = new byte[1008]; }

    static void errand() {
        long before = Meter.allocated();
        first();
        long between = Meter.allocated();
        second();
        Meter.add("Errands.second", Meter.allocated() - between);
        Meter.add("Errands.first", between - before);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Thread thread = new Thread(Errands::errand);
            thread.start();
            thread.join();
        }
        Meter.report();
    }
}
