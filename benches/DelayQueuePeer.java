import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

/** Prints the nanoseconds to add an item and later take it, as add_then_take in delay.cpp does. */
final class DelayQueuePeer {
    private static final int COUNT = 100_000;

    private record Item(long value, long dueNanos) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(dueNanos, ((Item) other).dueNanos);
        }
    }

    private static double round(DelayQueue<Item> queue, SplittableRandom random) throws InterruptedException {
        long start = System.nanoTime();
        for (long value = 0; value < COUNT; value++) {
            queue.put(new Item(value, System.nanoTime() + random.nextInt(50) * 1_000_000L));
        }
        long adding = System.nanoTime() - start;
        Thread.sleep(51);
        long sum = 0;
        start = System.nanoTime();
        for (int taken = 0; taken < COUNT; taken++) {
            sum += queue.take().value();
        }
        if (sum != (long) COUNT * (COUNT - 1) / 2) {
            throw new IllegalStateException("an item was lost");
        }
        return (double) (adding + System.nanoTime() - start) / COUNT;
    }

    public static void main(String[] arguments) throws InterruptedException {
        DelayQueue<Item> queue = new DelayQueue<>();
        SplittableRandom random = new SplittableRandom(1);
        // The median leaves out the rounds that warm the compiler up.
        double[] rounds = new double[15];
        for (int i = 0; i < rounds.length; i++) {
            rounds[i] = round(queue, random);
        }
        Arrays.sort(rounds);
        System.out.println(rounds[rounds.length / 2]);
    }
}
