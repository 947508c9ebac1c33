/* Workers on durable queues and on the delay queue. */
#include "expect.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_int calls, may_return, wrong;

static int act_on_body(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    sigset_t blocked;

    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    wrong += context != &calls || !sigismember(&blocked, SIGTERM);
    calls++;
    switch (*(const char *)message->body) {
    case 'b':
        snprintf(reason, reason_size, "poison");
        return DUEQ_BURY;
    case 'f':
        snprintf(reason, reason_size, "failed");
        return DUEQ_RETRY;
    case 'r':
        return message->attempt == 1 ? -1 : DUEQ_DONE;
    case 'a':
        OK(dueq_repeat_at(message, message->due_unix_ms + 3600000));
        return DUEQ_BURY;
    case 'w':
        EVENTUALLY(may_return);
    }
    return DUEQ_DONE;
}

static void count_logs(void *context, int status, const char *text)
{
    (void)context;
    if (status == DUEQ_DIED)
        return;
    fprintf(stderr, "%s: %s\n", dueq_status_name(status), text);
    wrong++;
}

static dueq_workers *start(dueq_queue *queue, uint32_t threads)
{
    dueq_workers_options options = {.size = sizeof options, .threads = threads, .log = count_logs};
    dueq_workers *workers;

    calls = may_return = 0;
    OK(dueq_queue_work(queue, act_on_body, &calls, &options, &workers));
    return workers;
}

static void the_outcome_ends_the_delivery(dueq_store *store)
{
    dueq_queue *queue = new_queue(store, NULL);
    dueq_workers *workers = start(queue, 3);
    int64_t sent_ms = monotonic_ms();
    dueq_entry *dead;

    OK(dueq_send(queue, "done", 4, NULL, 0));
    OK(dueq_send(queue, "bury", 4, "key", 0));
    OK(dueq_send(queue, "retry", 5, NULL, 0));
    OK(dueq_send(queue, "again", 5, NULL, 0));
    EVENTUALLY(calls == 5);
    EXPECT(monotonic_ms() - sent_ms >= 1000);
    OK(dueq_workers_stop(workers, DUEQ_FOREVER));
    EXPECT(has_counts(queue, 0, 1, 0, 1));
    OK(dueq_queue_find(queue, "key", 0, &dead));
    EXPECT(strcmp(dead->reason, "poison") == 0);

    /* The handle that they were started on is still open. */
    OK(dueq_send(queue, "", 0, NULL, 0));
    dueq_entry_free(dead);
    dueq_workers_free(workers);
    dueq_queue_free(queue);
}

static void the_last_failure_keeps_its_reason(dueq_store *store)
{
    dueq_queue *queue = new_queue(store, &(dueq_queue_options){.size = sizeof(dueq_queue_options), .max_attempts = 1});
    dueq_workers *workers = start(queue, 1);
    dueq_entry *dead;

    OK(dueq_send(queue, "fail", 4, "key", 0));
    EVENTUALLY(has_counts(queue, 0, 0, 0, 1));
    OK(dueq_queue_find(queue, "key", 0, &dead));
    EXPECT(strcmp(dead->reason, "failed") == 0);
    dueq_entry_free(dead);
    dueq_workers_free(workers);
    dueq_queue_free(queue);
}

static void a_slow_callback_keeps_its_lease_and_stopping_has_a_deadline(dueq_store *store)
{
    dueq_queue_options options = {.size = sizeof options, .lease_ms = 3000};
    dueq_queue *queue = new_queue(store, &options);
    dueq_workers *workers = start(queue, 1);
    dueq_message *message;

    OK(dueq_send(queue, "wait", 4, NULL, 0));
    EVENTUALLY(calls == 1);
    EXPECT_STATUS(dueq_workers_stop(workers, 50), DUEQ_BUSY);
    EXPECT_STATUS(dueq_receive(queue, 4000, &message), DUEQ_EMPTY);
    OK(dueq_send(queue, "never started", 13, NULL, 0));
    may_return = 1;
    OK(dueq_workers_stop(workers, EVENTUALLY_MS));
    OK(dueq_receive(queue, 0, &message));
    EXPECT(calls == 1 && message->attempt == 1 && has_counts(queue, 0, 0, 1, 0));
    dueq_message_free(message);
    dueq_workers_free(workers);
    dueq_queue_free(queue);
}

static void stopping_in_a_rush_leaves_nothing_leased(dueq_store *store)
{
    dueq_queue *queue = new_queue(store, NULL);
    int left = 100;

    for (int i = 0; i < left; i++)
        OK(dueq_send(queue, "", 0, NULL, 0));
    for (int round = 0; round < 5; round++) {
        dueq_workers_free(start(queue, 8));
        left -= calls;
        EXPECT(has_counts(queue, (uint64_t)left, 0, 0, 0));
    }
    dueq_queue_free(queue);
}

static void add_item(void *sum, void *item)
{
    *(atomic_int *)sum += *(int *)item;
}

static void due_items_fire_by_themselves(void)
{
    dueq_workers_options options = {.size = sizeof options, .threads = 4};
    dueq_workers *workers;
    dueq_delay *delay;
    atomic_int sum = 0;

    OK(dueq_delay_new(sizeof(int), &delay));
    OK(dueq_delay_work(delay, add_item, &sum, &options, &workers));
    for (int item = 1; item <= 101; item++)
        OK(dueq_delay_add(delay, &item, item <= 100 ? item : 3600000, NULL));
    EVENTUALLY(sum == 5050);
    dueq_workers_close(workers);
    OK(dueq_workers_stop(workers, EVENTUALLY_MS));
    EXPECT(dueq_delay_len(delay) == 1);
    dueq_delay_free(delay);
    dueq_workers_free(workers);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    the_outcome_ends_the_delivery(store);
    the_last_failure_keeps_its_reason(store);
    a_slow_callback_keeps_its_lease_and_stopping_has_a_deadline(store);
    stopping_in_a_rush_leaves_nothing_leased(store);
    due_items_fire_by_themselves();
    EXPECT(wrong == 0);
    dueq_store_free(store);
    return 0;
}
