import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.util.zip.CRC32;

/**
 * Keeps changing between ways of calling that are hard to walk, for SECONDS of CPU time. A method's
 * name is its only caller's and one more word: round_reflect_target is called by round_reflect.
 */
public class CallGraph {
    interface Step { int round_dispatch_step(int x); }
    static class A implements Step { public int round_dispatch_step(int x) { return round_dispatch_step_a(x); } }
    static class B implements Step { public int round_dispatch_step(int x) { return round_dispatch_step_b(x); } }
    static class C implements Step { public int round_dispatch_step(int x) { return x ^ 5; } }
    static class D implements Step { public int round_dispatch_step(int x) { return x >>> 1; } }

    static final Step[] STEPS = {new A(), new B(), new C(), new D()};
    static final byte[] FROM = new byte[8192], TO = new byte[8192];
    static final RuntimeException THROWN = new RuntimeException();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();
    static Method reflected;
    static MethodHandle handle;
    static volatile Object kept;
    static int x;

    static int round_dispatch_step_a(int x) { return x * 3 + 1; }
    static int round_dispatch_step_b(int x) { return x * x + 7; }
    static void round_dispatch() { for (int i = 0; i < 4000; i++) x = STEPS[i & 3].round_dispatch_step(x); }

    static void round_reflect_target() { for (int i = 0; i < 20; i++) x = x * 31 + i; }
    static void round_reflect() throws Exception { for (int i = 0; i < 300; i++) reflected.invoke(null); }

    static int round_handle_target(int a, int b, int c, int d, int e, int f, int g, int h) { return a * h + d; }
    static void round_handle() throws Throwable {
        for (int i = 0; i < 1000; i++) x = (int) handle.invokeExact(x, 1, 2, 3, 4, 5, 6, i);
    }

    static void round_catch_pass_fail(int i) { throw i % 8 == 0 ? new RuntimeException() : THROWN; }
    static void round_catch_pass(int i) { synchronized (FROM) { round_catch_pass_fail(i); } }
    static void round_catch() {
        for (int i = 0; i < 40; i++) {
            try {
                round_catch_pass(i);
            } catch (RuntimeException e) {
                kept = e;
            }
        }
    }

    /** Changing the call site throws away the compiled code of the frames under this one. */
    static void round_deopt_victim_change() { SITE.setTarget(MethodHandles.constant(int.class, x)); }
    static void round_deopt_victim(boolean changes) throws Throwable {
        x += (int) CURRENT.invokeExact();
        if (changes) round_deopt_victim_change();
    }
    static void round_deopt(int number) throws Throwable {
        for (int i = 0; i < 2000; i++) round_deopt_victim(number % 32 == 0 && i == 1999);
    }

    static void round_copy() { for (int i = 0; i < 300; i++) System.arraycopy(FROM, i & 7, TO, 0, 8000); }
    static void round_clock() { for (int i = 0; i < 1000; i++) x += (int) System.nanoTime(); }
    static void round_allocate() { for (int i = 0; i < 100; i++) kept = new Object[][] {new Object[500], null}; }
    static void round_checksum() {
        CRC32 crc = new CRC32();
        for (int i = 0; i < 50; i++) crc.update(FROM);
        x += (int) crc.getValue();
    }

    static native void round_jni_out(int calls);
    static void round_jni_out_back() { for (int i = 0; i < 50; i++) x = x * 33 + i; }
    static void round_jni() { round_jni_out(100); }

    static void round(int number) throws Throwable {
        round_dispatch();
        round_clock();
        round_reflect();
        round_copy();
        round_handle();
        round_catch();
        round_checksum();
        round_deopt(number);
        round_allocate();
        round_jni();
    }

    public static void main(String[] args) throws Throwable {
        System.load(System.getProperty("guest"));
        reflected = CallGraph.class.getDeclaredMethod("round_reflect_target");
        Class<?> i = int.class;
        handle = MethodHandles.lookup().findStatic(
                CallGraph.class, "round_handle_target", MethodType.methodType(i, i, i, i, i, i, i, i, i));
        long end = Meter.cpu() + (long) (Double.parseDouble(args[0]) * 1e9);
        for (int number = 0; Meter.cpu() < end; number++) round(number);
    }
}
