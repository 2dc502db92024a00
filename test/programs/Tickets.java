import java.io.IOException;

/** Waits 120 times in one place and 30 times in another, then until its input ends. */
public class Tickets {
    static synchronized void open() throws InterruptedException { Tickets.class.wait(1); }
    static synchronized void pay() throws InterruptedException { Tickets.class.wait(2); }

    public static void main(String[] args) throws InterruptedException, IOException {
        for (int i = 0; i < 120; i++) open();
        for (int i = 0; i < 30; i++) pay();
        System.out.println("drawn");
        System.in.read();
    }
}
