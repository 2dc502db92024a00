/** A worker that takes the name of each job, and one that is renamed by another thread. */
public class Renames {
    static volatile boolean renamed;

    static void as(String job, int millis) {
        String own = Thread.currentThread().getName();
        Thread.currentThread().setName(job);
        long burnt = Meter.burn(millis);
        Thread.currentThread().setName(own);
        Meter.add(job, burnt);  // its first call links a lambda, which is no part of the job
    }

    public static void main(String[] args) throws Exception {
        Meter.cpu();  // or the first job would pay for loading the meters
        if (args.length > 0) {
            for (int job = 0; job < 1500; job++) {
                Thread.currentThread().setName("job-" + job);
                Meter.burn(0.5);
            }
            return;
        }
        for (int round = 0; round < 10; round++) {
            as("import", 30);
            as("export", 15);
        }
        Thread other = new Thread(() -> {
            while (!renamed) java.util.concurrent.locks.LockSupport.parkNanos(600_000_000);
            Meter.add("given", Meter.burn(150));
        }, "born");
        other.start();
        Thread.sleep(100);
        other.setName("given");
        Thread.sleep(200);
        renamed = true;
        other.join();
        Meter.report();
    }
}
