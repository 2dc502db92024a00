import java.lang.reflect.Method;
import java.util.TreeMap;

/**
 * Small services for trying {@code candor explain}: {@code java Clinic NAME} runs one until it is killed. Each does
 * some ordinary work, and all but the healthy ones have one fault beside it.
 */
public class Clinic {
    static final Class<?>[] WARDS = {
        CpuFaults.class, MemoryFaults.class, WaitingFaults.class, JvmFaults.class, Healthy.class
    };

    public static void main(String[] args) throws Exception {
        TreeMap<String, Method> services = new TreeMap<>();
        for (Class<?> ward : WARDS) {
            for (Method method : ward.getMethods()) {
                if (method.getDeclaringClass() == ward) services.put(method.getName(), method);
            }
        }
        if (args.length != 1 || !services.containsKey(args[0])) {
            System.err.println("Give one of: " + String.join(" ", services.keySet()));
            System.exit(2);
        }
        if (!args[0].equals("idle")) Work.paced("orders", 2, 5, Work::ordinary);
        services.get(args[0]).invoke(null);
        System.out.println("started");
        Thread.sleep(Long.MAX_VALUE);
    }
}
