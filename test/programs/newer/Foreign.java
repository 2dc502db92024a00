import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Calls libc, and has it call back, through the foreign function API. */
public class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle ABS = libc("abs", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
    static final MethodHandle SORT = libc("qsort", FunctionDescriptor.ofVoid(
            ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG, ValueLayout.ADDRESS));

    static MethodHandle libc(String name, FunctionDescriptor type) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type);
    }

    static int compare(long a, long b) { return Long.compare(a * a % 1009, b * b % 1013); }

    public static void main(String[] args) throws Throwable {
        var type = FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG);
        MethodHandle compare = MethodHandles.lookup().findStatic(Foreign.class, "compare", type.toMethodType());
        MemorySegment callback = LINKER.upcallStub(compare, type, Arena.global());
        MemorySegment numbers = Arena.global().allocate(4000);
        for (int round = 0; round < 1000; round++) {
            for (int i = 0; i < 20_000; i++) { int unused = (int) ABS.invokeExact(i); }
            SORT.invokeExact(numbers, 1000L, 4L, callback);
        }
    }
}
