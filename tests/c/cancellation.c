/* pthread_cancel lets a call finish, and ends the thread at the host's next cancellation point. */
#include "expect.h"
#include <pthread.h>
#include <stdatomic.h>

static const char *url;
static dueq_queue *queue;
static atomic_int sent, is_receiving, last_status, reached_the_end;

static void cancel_and_join(pthread_t thread)
{
    void *result;
    pthread_cancel(thread);
    EXPECT(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

static void *keep_sending(void *unused)
{
    for (;; pthread_testcancel()) {
        OK(dueq_send(queue, "", 0, NULL, 0));
        sent++;
    }
    return unused;
}

static void each_send_finishes(void)
{
    for (int round = 0; round < 5; round++) {
        pthread_t threads[2];
        int before = sent;

        for (int i = 0; i < 2; i++)
            pthread_create(&threads[i], NULL, keep_sending, NULL);
        EVENTUALLY(sent > before + 4);
        for (int i = 0; i < 2; i++)
            cancel_and_join(threads[i]);
    }
    EXPECT(has_counts(queue, (uint64_t)sent, 0, 0, 0));
}

static void *receive_for_ever(void *empty)
{
    dueq_message *message;

    is_receiving = 1;
    last_status = dueq_receive(empty, DUEQ_FOREVER, &message);
    for (;;)
        pause();
    return NULL;
}

static void a_wait_ends_when_its_queue_is_closed(dueq_store *store)
{
    dueq_queue *empty = new_queue(store, NULL);
    pthread_t thread;

    pthread_create(&thread, NULL, receive_for_ever, empty);
    EVENTUALLY(is_receiving);
    pthread_cancel(thread);
    /* The receive looks at its store again in this time. */
    usleep(1100000);
    dueq_queue_close(empty);
    cancel_and_join(thread);
    EXPECT(last_status == DUEQ_CLOSED);
    dueq_queue_free(empty);
}

static int acknowledge(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    return (void)context, (void)message, (void)reason, (void)reason_size, DUEQ_DONE;
}

/* With a cancellation pending, the first cancellation point inside any of these calls would act. */
static void *use_everything_while_cancelled(void *unused)
{
    dueq_store *store;
    dueq_message *message;
    dueq_workers *workers;
    dueq_feed *feed;
    dueq_ring *ring;
    dueq_delay *delay;
    int item, fd;

    pthread_cancel(pthread_self());
    OK(dueq_ring_new(1, sizeof item, DUEQ_RING_SPSC, &ring));
    EXPECT_STATUS(dueq_ring_pop(ring, &item, 20), DUEQ_EMPTY);
    dueq_ring_close(ring);
    dueq_ring_free(ring);
    OK(dueq_delay_new(sizeof item, &delay));
    OK(dueq_delay_fd(delay, &fd));
    EXPECT_STATUS(dueq_delay_take(delay, &item, 20), DUEQ_EMPTY);
    dueq_delay_close(delay);
    dueq_delay_free(delay);

    OK(dueq_store_open(url, NULL, &store));
    dueq_queue *own = new_queue(store, NULL);
    OK(dueq_send(own, "", 0, NULL, 20));
    OK(dueq_receive(own, EVENTUALLY_MS, &message));
    OK(dueq_ack(message));
    OK(dueq_queue_work(own, acknowledge, NULL, NULL, &workers));
    OK(dueq_workers_stop(workers, DUEQ_FOREVER));
    dueq_workers_free(workers);
    OK(dueq_feed_new(own, 1, &feed));
    OK(dueq_feed_stop(feed, DUEQ_FOREVER));
    dueq_feed_free(feed);
    dueq_queue_free(own);
    dueq_store_free(store);
    /* This is the last handle, so freeing it closes the connections. */
    dueq_message_free(message);
    reached_the_end = 1;
    pthread_testcancel();
    return unused;
}

static void no_call_is_a_cancellation_point(void)
{
    pthread_t thread;
    void *result;

    pthread_create(&thread, NULL, use_everything_while_cancelled, NULL);
    EXPECT(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED && reached_the_end);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    url = argv[1];
    queue = new_queue(store, NULL);
    each_send_finishes();
    a_wait_ends_when_its_queue_is_closed(store);
    no_call_is_a_cancellation_point();
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
