import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Parks so many virtual threads, and prints the percent of a core that the process then uses. Needs JDK 21. */
public class Parked {
    public static void main(String[] args) throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        CountDownLatch started = new CountDownLatch(Integer.parseInt(args[0]));
        Runnable task = () -> {
            started.countDown();
            LockSupport.park();
        };
        for (long left = started.getCount(); left > 0; left--) start.invoke(null, task);
        started.await();
        System.gc();
        Thread.sleep(4000);
        com.sun.management.OperatingSystemMXBean system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long before = system.getProcessCpuTime();
        Thread.sleep(8000);
        System.out.println((system.getProcessCpuTime() - before) / 8e7);
    }
}
