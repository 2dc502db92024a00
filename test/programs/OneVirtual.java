/** Has one virtual thread sleep, or with an argument only prepares for such threads. */
public class OneVirtual {
    public static void main(String[] args) throws Exception {
        Class.forName("java.lang.VirtualThread");
        if (args.length > 0) return;
        Runnable task = () -> java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
        ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
    }
}
