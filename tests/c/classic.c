/* The classic Queue, at whatever size the build chose. */
#include "expect.h"
#include <dueq/queue.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>

enum { THREADS = 4, EACH = 5000 };

static Queue shared;

static void it_wraps_round_for_ever(void)
{
    Queue queue;
    int in = INT_MIN, out = INT_MIN, value;

    queue.head = queue.tail = 0;
    for (int step = 0; step < 20000; step++) {
        int count = in - out;
        if (rand() % 2) {
            EXPECT(enqueue(&queue, in) == (count < MAX_SIZE ? 0 : -1));
            in += count < MAX_SIZE;
        } else {
            value = 7;
            EXPECT(dequeue(&queue, &value) == (count > 0 ? 0 : -1));
            EXPECT(value == (count > 0 ? out++ : 7));
        }
        EXPECT(0 <= queue.head && queue.head < MAX_SIZE && queue.tail - queue.head == in - out);
        EXPECT(in == out || queue.data[queue.head] == out);
    }
}

static void other_indices_are_refused(void)
{
    const int bad[][2] = {{-1, 0}, {MAX_SIZE, MAX_SIZE}, {1, 0}, {0, MAX_SIZE + 1}, {INT_MIN, INT_MAX}};

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        Queue queue = {{0}, bad[i][0], bad[i][1]}, before = queue;
        int value;
        EXPECT(enqueue(&queue, 1) == -1 && dequeue(&queue, &value) == -1);
        EXPECT(memcmp(&queue, &before, sizeof queue) == 0);
    }
}

static void *pass_values(void *sum)
{
    for (int i = 1, value; i <= EACH; i++) {
        while (enqueue(&shared, i) != 0)
            sched_yield();
        EXPECT(dequeue(&shared, &value) == 0);
        *(long *)sum += value;
    }
    return NULL;
}

static void threads_lose_nothing(void)
{
    pthread_t threads[THREADS];
    long sums[THREADS] = {0}, total = 0;

    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, pass_values, &sums[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        total += sums[i];
    }
    EXPECT(total == (long)THREADS * EACH * (EACH + 1) / 2 && shared.head == shared.tail);
}

int main(void)
{
    it_wraps_round_for_ever();
    other_indices_are_refused();
    threads_lose_nothing();
    return 0;
}
