/* Tells a merchant of each order's events, in order, retrying on a fixed schedule.
 * Usage: notify [STORE_URL] */
#include "check.h"
#include <stdatomic.h>
#include <string.h>
#include <threads.h>

enum { S = 1000, M = 60 * S, H = 60 * M };
static const int64_t WAITS[] = {15 * S, 15 * S, 30 * S, 3 * M, 10 * M, 20 * M, 30 * M, H, 3 * H, 6 * H};
static atomic_int told;

/* Stands for your HTTP call. This merchant is down when it is first told of a payment. */
static int post(const dueq_message *event)
{
    return strcmp(event->body, "paid") == 0 && event->attempt == 1 ? 503 : 200;
}

static int notify(void *context, dueq_message *event, char *reason, size_t reason_size)
{
    int answer = post(event);

    (void)context;
    printf("%s %s: HTTP %d\n", event->group, (const char *)event->body, answer);
    snprintf(reason, reason_size, "HTTP %d", answer);
    told += answer == 200;
    return answer == 200 ? DUEQ_DONE : answer == 410 ? DUEQ_BURY : DUEQ_RETRY;
}

static void on_log(void *context, int status, const char *text)
{
    (void)context;
    fprintf(stderr, "%s: %s\n", dueq_status_name(status), text);
}

/* An order's events are one group, so "refunded" never overtakes a "paid" that is retrying. */
static void send_event(dueq_queue *queue, const char *order, const char *name, int priority)
{
    char key[64];
    dueq_outgoing event = {.body = name, .body_len = strlen(name), .key = key};
    dueq_send_options options = {.size = sizeof options, .group = order, .priority = priority};

    snprintf(key, sizeof key, "%s-%s", order, name);
    check(dueq_send_with(queue, &event, 1, &options, NULL));
}

int main(int argc, char **argv)
{
    dueq_queue_options retrying = {
        .size = sizeof retrying, .max_attempts = 15, .retry_ms = WAITS, .retry_count = sizeof WAITS / sizeof *WAITS};
    dueq_workers_options running = {.size = sizeof running, .threads = 4, .log = on_log, .max_run_ms = M};
    dueq_store *store;
    dueq_queue *queue;
    dueq_workers *workers;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "notifications", &retrying, &queue));
    check(dueq_queue_limit(queue, 100, S)); /* The merchant takes 100 calls a second, from all our hosts. */
    send_event(queue, "order-1", "paid", 0);
    send_event(queue, "order-1", "refunded", 0);
    send_event(queue, "order-2", "shipped", 1);
    check(dueq_queue_work(queue, notify, NULL, &running, &workers));

    /* Support says "send it again now", as `dueq retry-now` does, and so spares us the first wait. */
    while (told < 3) {
        thrd_sleep(&(struct timespec){.tv_nsec = 200 * 1000 * 1000}, NULL);
        check(dueq_reschedule(queue, "order-1-paid", 0, DUEQ_EVEN_RETRYING));
    }
    dueq_workers_free(workers);
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
