import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import jdk.jfr.Recording;

/**
 * Switches a profiler on and off while one of the Workloads runs, in one JVM, as two JVMs differ by more
 * than a profiler costs. Each line gives the process's CPU time and the wall time of a round with the
 * profiler, over the mean of the stretches without it on either side.
 *
 * <p>Arguments: seconds, workload, what to sample (cpu, alloc or threads), profiler, its library.
 */
public class OnOff {
    interface Switch { void set(boolean isOn) throws Exception; }

    static final long MS = 1_000_000, WARM_UP = 15_000 * MS, SETTLING = 60 * MS, MEASURING = 200 * MS;

    static String optionsFor(String what) {
        switch (what) {
            case "cpu": return "event=cpu,interval=200us";
            case "alloc": return "event=alloc,alloc=51k";
            default: return "event=cpu";
        }
    }

    static Switch candor(String what, String library) throws Exception {
        System.setProperty("candor.library", library);
        Class<?> api = Class.forName("candor.Candor");
        Method start = api.getMethod("start", String.class), stop = api.getMethod("stop");
        return isOn -> { if (isOn) start.invoke(null, optionsFor(what)); else stop.invoke(null); };
    }

    static Switch asyncProfiler(String what, String library) throws Exception {
        Class<?> api = Class.forName("one.profiler.AsyncProfiler");
        Object profiler = api.getMethod("getInstance", String.class).invoke(null, library);
        Method execute = api.getMethod("execute", String.class);
        return isOn -> execute.invoke(profiler, isOn ? "resume," + optionsFor(what) : "stop");
    }

    // It samples no more often than once a millisecond, and allocations only by a rate.
    static Switch jfr(String what) {
        Recording[] running = {null};
        return isOn -> {
            if (!isOn) {
                running[0].close();
                return;
            }
            running[0] = new Recording();
            if (what.equals("alloc")) running[0].enable("jdk.ObjectAllocationSample").with("throttle", "3000/s").withStackTrace();
            else running[0].enable("jdk.ExecutionSample").with("period", what.equals("cpu") ? "1 ms" : "10 ms");
            running[0].start();
        };
    }

    static Switch floor(String what) {
        switch (what) {
            case "cpu": return isOn -> Floor.sampleCpu(isOn ? 200_000 : 0);
            case "alloc": return isOn -> Floor.sampleAllocations(isOn ? 51 << 10 : 0);
            default: return isOn -> {
                Floor.watchThreads(isOn);
                Floor.sampleCpu(isOn ? 10 * MS : 0);
            };
        }
    }

    static int repeat(Work.Round round, long nanos) throws Exception {
        int rounds = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; rounds++) round.run();
        return rounds;
    }

    // The thread that calls a server is not part of it.
    static long cpuNs(boolean isClient) {
        return Floor.processCpuNs() - (isClient ? ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() : 0);
    }

    static double[] cpuAndWallOfRound(Work.Round round, boolean isClient) throws Exception {
        repeat(round, SETTLING);
        long cpu = cpuNs(isClient), wall = System.nanoTime();
        double rounds = repeat(round, MEASURING);
        return new double[] {(cpuNs(isClient) - cpu) / rounds, (System.nanoTime() - wall) / rounds};
    }

    public static void main(String[] args) throws Exception {
        Work.Round round = Workloads.named(args[1], 0);
        boolean isClient = args[1].equals("shop");
        Switch profiler = args[3].equals("Candor") ? candor(args[2], args[4])
                : args[3].equals("async-profiler") ? asyncProfiler(args[2], args[4])
                : args[3].equals("JFR") ? jfr(args[2]) : floor(args[2]);
        long start = System.nanoTime(), end = WARM_UP + Long.parseLong(args[0]) * 1000 * MS;
        for (double[] before = cpuAndWallOfRound(round, isClient); System.nanoTime() - start < end; ) {
            profiler.set(true);
            double[] on = cpuAndWallOfRound(round, isClient);
            profiler.set(false);
            double[] after = cpuAndWallOfRound(round, isClient);
            if (System.nanoTime() - start > WARM_UP) {
                System.out.println("ratios " + 2 * on[0] / (before[0] + after[0]) + " " + 2 * on[1] / (before[1] + after[1]));
            }
            before = after;
        }
        System.exit(0);
    }
}
