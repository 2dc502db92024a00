/** Works in a library that stays, while the dynamic loader is put to the use that the argument names. */
public class Loading {
    static native void compute();
    static native boolean loadAndUnload();
    static native void haveLockHeldForGood();
    static native boolean canChildUseLoader();

    static void reload() {
        if (!loadAndUnload()) throw new IllegalStateException("cannot load a library");
    }

    static void fork() {
        for (int i = 0; i < 1000; i++) {
            reload();
            if (!canChildUseLoader()) throw new IllegalStateException("a child hung");
        }
    }

    public static void main(String[] args) {
        System.load(System.getProperty("library"));
        // The first reading loads a library.
        Meter.cpu();
        if (args[0].equals("fork")) fork();
        if (args[0].equals("hold")) haveLockHeldForGood();
        if (args[0].equals("reload")) {
            Thread reloader = new Thread(() -> { for (;;) reload(); });
            reloader.setDaemon(true);
            reloader.start();
        }
        for (long end = Meter.cpu() + 400_000_000L; Meter.cpu() < end; ) compute();
    }
}
