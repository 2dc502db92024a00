import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Virtual threads that work and allocate, both before they first park and deep down after it. */
public class Virtual {
    static volatile Object kept;

    static void work() {
        Meter.spin(200_000);
        for (int i = 0; i < 200; i++) kept = new byte[1000];
    }

    static void fresh() { work(); }

    static void resumed() {
        Thread.yield();
        work();
    }

    static void descend(int depth) {
        if (depth == 0) resumed();
        else descend(depth - 1);
    }

    static void task() {
        fresh();
        descend(300);
    }

    public static void main(String[] args) throws Exception {
        ExecutorService threads =
                (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (int i = 0; i < 1500; i++) threads.submit(Virtual::task).get();
        threads.shutdown();
        threads.awaitTermination(1, TimeUnit.MINUTES);
    }
}
