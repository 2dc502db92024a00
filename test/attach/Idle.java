package attach;

/** Waits for the end of its input. */
public class Idle {
  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    while (System.in.read() >= 0) {}
  }
}
