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

    /** The second thread waits for the lock on the list, and meanwhile holds the loader's other lock. */
    static void jam() {
        // The JVM itself needs the loader for the first call of each native method.
        compute();
        reload();
        System.out.println("jamming");
        haveLockHeldForGood();
        new Thread(Loading::reload).start();
        for (long end = Meter.cpu() + 200_000_000L; Meter.cpu() < end; ) compute();
        System.out.println("jammed");
    }

    public static void main(String[] args) {
        System.load(System.getProperty("library"));
        // The first reading loads a library.
        Meter.cpu();
        if (args[0].equals("jam")) jam();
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
