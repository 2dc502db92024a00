/** Allocates as many bytes in objects far below, near and far above 128 KB. */
public class Sizes {
    static volatile Object kept;

    static void small() { for (int i = 0; i < 32_768; i++) kept = new int[12]; }
    static void near() { for (int i = 0; i < 16; i++) kept = new byte[128 << 10]; }
    static void large() { kept = new String[512 << 10]; }

    static void measure(String name, Runnable site) {
        long before = Meter.allocated();
        site.run();
        Meter.add(name, Meter.allocated() - before);
    }

    public static void main(String[] args) {
        for (int round = 0; round < 400; round++) {
            measure("Sizes.small", Sizes::small);
            measure("Sizes.near", Sizes::near);
            measure("Sizes.large", Sizes::large);
        }
        Meter.report();
    }
}
