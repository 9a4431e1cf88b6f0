// usage: java RecordExchanger.java FOLDER
//
// Records threads that swap values through a java.util.concurrent.Exchanger. A call that times out found no
// partner, and its result is nil.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Exchanger;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public final class RecordExchanger {
    private static final int THREADS = 5, EXCHANGES_EACH = 60, LONGEST_WAIT_NS = 300_000;

    private record Event(int process, String type, Integer value) {}

    private final Exchanger<Integer> exchanger = new Exchanger<>();
    private final CyclicBarrier start = new CyclicBarrier(THREADS);
    private final Event[] events = new Event[2 * THREADS * EXCHANGES_EACH];
    private final AtomicInteger recorded = new AtomicInteger();

    private static int randomWait() { return ThreadLocalRandom.current().nextInt(LONGEST_WAIT_NS); }

    private Integer exchange(int value) throws InterruptedException {
        try {
            return exchanger.exchange(value, randomWait(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException noPartner) {
            return null;
        }
    }

    private Callable<Void> client(int process) {
        return () -> {
            start.await();
            for (int value = process; value < THREADS * EXCHANGES_EACH; value += THREADS) {
                LockSupport.parkNanos(randomWait());
                events[recorded.getAndIncrement()] = new Event(process, "invoke", value);
                Integer result = exchange(value);
                events[recorded.getAndIncrement()] = new Event(process, "ok", result);
            }
            return null;
        };
    }

    private List<String> record() throws Exception {
        var clients = new ArrayList<Callable<Void>>();
        for (int process = 0; process < THREADS; process++)
            clients.add(client(process));
        var pool = Executors.newFixedThreadPool(THREADS);
        var outcomes = pool.invokeAll(clients);
        pool.shutdown();
        for (var outcome : outcomes)
            outcome.get();

        var lines = new ArrayList<String>();
        for (Event event : events)
            lines.add("{:process " + event.process + ", :type :" + event.type + ", :f :exchange, :value " +
                      (event.value == null ? "nil" : event.value) + "}");
        return lines;
    }

    public static void main(String[] words) throws Exception {
        if (words.length != 1) {
            System.err.println("usage: java RecordExchanger.java FOLDER");
            System.exit(2);
        }
        Files.write(Path.of(words[0], "java-exchanger.edn"), new RecordExchanger().record());
    }
}
