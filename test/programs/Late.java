/** One thread runs a loop without safepoint checks, while another asks for collections. */
public class Late {
    static volatile long sink;

    static void crunch(int steps) {
        long x = sink;
        for (int i = 0; i < steps; i++) x = x * 6364136223846793005L + (x >>> 29);
        sink = x;
    }

    static void polite() { for (int i = 0; i < 100; i++) crunch(100); }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 30_000; i++) crunch(1000);
        Crew crew = new Crew("platform");
        int steps = Integer.parseInt(args[0]);
        crew.repeat("cruncher", 1, () -> crunch(steps));
        crew.repeat("polite", 1, () -> { polite(); Crew.nap(1); });
        crew.repeat("collector", 1, () -> {
            Crew.nap(100);
            if (args[1].equals("gc")) System.gc();
            else Thread.getAllStackTraces();
        });
        crew.finishAfter(2500);
    }
}
