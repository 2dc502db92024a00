import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Counts words for five seconds, wastefully: each line compiles its regular expression anew. */
public class WordCount {
    static List<String> invent(Random random) {
        List<String> lines = new ArrayList<>();
        for (int line = 0; line < 2_000; line++) {
            StringBuilder text = new StringBuilder();
            for (int word = 0; word < 12; word++) {
                text.append(Integer.toString(random.nextInt(20_000), 36)).append(", ");
            }
            lines.add(text.toString());
        }
        return lines;
    }

    static Map<String, Integer> count(List<String> lines) {
        Map<String, Integer> counts = new HashMap<>();
        for (String line : lines) {
            for (String word : line.split("[,\\s]+")) counts.merge(word, 1, Integer::sum);
        }
        return counts;
    }

    static String commonest(Map<String, Integer> counts) {
        List<Map.Entry<String, Integer>> entries = new ArrayList<>(counts.entrySet());
        entries.sort(Map.Entry.comparingByValue());
        return entries.get(entries.size() - 1).getKey();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        String word = "";
        int rounds = 0;
        for (long end = System.nanoTime() + 5_000_000_000L; System.nanoTime() < end; rounds++) {
            word = commonest(count(invent(random)));
        }
        System.out.println(rounds + " texts counted; the last one's commonest word was " + word);
    }
}
