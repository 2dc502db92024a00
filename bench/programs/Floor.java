import java.io.File;

/** The samplers of floor_agent.cc, which record nothing. */
final class Floor {
    static {
        System.load(new File("floor.so").getAbsolutePath());
    }

    static native void sampleCpu(long periodNs);

    static native void sampleAllocations(int interval);

    static native void watchThreads(boolean isOn);

    static native long processCpuNs();
}
