/** Ends the JVM in the way named while daemon threads keep the collector busy; with a second argument, it has a shutdown hook. */
public class Leaving {
    static volatile Object kept;

    static void allocate() { for (; ; ) kept = new byte[2000]; }

    static void tidyUp() { for (int i = 0; i < 2000; i++) kept = new byte[2000]; }

    public static void main(String[] args) throws Exception {
        if (args.length > 1) Runtime.getRuntime().addShutdownHook(new Thread(Leaving::tidyUp));
        for (int i = 0; i < 4; i++) Puppet.daemon(Leaving::allocate).start();
        Thread.sleep(50);
        if (args[0].equals("exit")) System.exit(0);
        if (args[0].equals("halt")) Runtime.getRuntime().halt(0);
    }
}
