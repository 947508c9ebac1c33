/* Prints how many messages a second are sent, received and acknowledged. It uses only the calls of 0.1, so
 * that it runs on any build. Usage: cycle STORE_URL THREADS BATCH */
#include <dueq.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_THREADS = 16, WARM_UP_MS = 60, RUN_MS = 300 };
static dueq_queue *queue;
static size_t batch;
static atomic_long passed;
static atomic_int is_over;

static void ok(int status)
{
    if (status != DUEQ_OK) {
        fprintf(stderr, "cycle: %s: %s\n", dueq_status_name(status), dueq_last_error());
        exit(1);
    }
}

static void *cycle(void *unused)
{
    static const char body[100];
    dueq_outgoing outgoing[DUEQ_MAX_BATCH];
    dueq_message *messages[DUEQ_MAX_BATCH];
    size_t received;

    for (size_t i = 0; i < batch; i++)
        outgoing[i] = (dueq_outgoing){.body = body, .body_len = sizeof body};
    while (!is_over) {
        ok(dueq_send_many(queue, outgoing, batch, NULL));
        ok(dueq_receive_many(queue, 10000, messages, batch, &received));
        ok(dueq_ack_many(messages, received, NULL));
        for (size_t i = 0; i < received; i++)
            dueq_message_free(messages[i]);
        passed += (long)received;
    }
    return unused;
}

/* Sleeps, and gives the seconds on a clock. */
static double sleep_ms(long ms)
{
    struct timespec time = {.tv_nsec = ms * 1000000};

    nanosleep(&time, NULL);
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    dueq_store_options options = {.size = sizeof options, .flags = DUEQ_STORE_MIGRATE};
    dueq_store *store;
    pthread_t threads[MAX_THREADS];
    int count = argc == 4 ? atoi(argv[2]) : 0;

    if (count < 1 || count > MAX_THREADS || (batch = (size_t)atoi(argv[3])) > DUEQ_MAX_BATCH)
        return fputs("usage: cycle STORE_URL THREADS BATCH\n", stderr), 1;
    ok(dueq_store_open(argv[1], &options, &store));
    ok(dueq_queue_open(store, "cycle", NULL, &queue));
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, cycle, NULL);

    double start = sleep_ms(WARM_UP_MS);
    long before = passed;
    double seconds = sleep_ms(RUN_MS) - start;
    printf("%f\n", (double)(passed - before) / seconds);
    is_over = 1;
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
