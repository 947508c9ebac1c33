/* Stopping workers or a feed fails if an outcome could not reach the store. */
#include "proxy.h"
#include <stdatomic.h>

static atomic_int has_started, may_return;

static int on_message(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    (void)context, (void)message, (void)reason, (void)reason_size;
    has_started = 1;
    EVENTUALLY(may_return);
    return DUEQ_DONE;
}

static int tells_of_the_loss(int status)
{
    return (status == DUEQ_UNAVAILABLE || status == DUEQ_IN_DOUBT) &&
           strstr(dueq_last_error(), "may come again");
}

int main(int argc, char **argv)
{
    dueq_store_options options = {.size = sizeof options, .timeout_ms = 4000};
    dueq_message *message;
    dueq_workers *workers, *idle_workers;
    dueq_store *store;
    dueq_feed *feed;

    EXPECT(argc == 2);
    OK(dueq_store_open(argv[1], &options, &store));
    dueq_queue *worked = new_queue(store, NULL), *fed = new_queue(store, NULL);
    OK(dueq_send(worked, "", 0, NULL, 0));
    OK(dueq_send(fed, "", 0, NULL, 0));
    OK(dueq_queue_work(worked, on_message, NULL, NULL, &workers));
    OK(dueq_queue_work(new_queue(store, NULL), on_message, NULL, NULL, &idle_workers));
    OK(dueq_feed_new(fed, 1, &feed));
    EVENTUALLY(has_started);
    EVENTUALLY(dueq_feed_next(feed, &message) == DUEQ_OK);

    tell_proxy("break");
    may_return = 1;
    OK(dueq_feed_end(feed, message, DUEQ_DONE, NULL));
    EXPECT(tells_of_the_loss(dueq_workers_stop(workers, DUEQ_FOREVER)));
    EXPECT(tells_of_the_loss(dueq_feed_stop(feed, DUEQ_FOREVER)));
    /* These had no outcome to lose. */
    OK(dueq_workers_stop(idle_workers, DUEQ_FOREVER));
    return 0;
}
