/* Workers and a feed through an outage. */
#include "proxy.h"
#include <stdatomic.h>

static atomic_int handled, failures, recoveries;

static int on_message(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    (void)context, (void)message, (void)reason, (void)reason_size;
    handled++;
    return DUEQ_DONE;
}

static void on_log(void *context, int status, const char *text)
{
    EXPECT(!context && *text);
    failures += status <= DUEQ_INVALID;
    recoveries += status == DUEQ_OK;
}

int main(int argc, char **argv)
{
    dueq_store_options store_options = {.size = sizeof store_options, .timeout_ms = 4000};
    dueq_workers_options options = {.size = sizeof options, .threads = 2, .log = on_log};
    dueq_message *before, *after;
    dueq_workers *workers;
    dueq_store *store;
    dueq_feed *feed;

    EXPECT(argc == 2);
    OK(dueq_store_open(argv[1], &store_options, &store));
    dueq_queue *worked = new_queue(store, NULL), *fed = new_queue(store, NULL);
    OK(dueq_queue_work(worked, on_message, NULL, &options, &workers));
    OK(dueq_feed_new(fed, 1, &feed));
    OK(dueq_send(fed, "", 0, NULL, 0));
    EVENTUALLY(dueq_feed_next(feed, &before) == DUEQ_OK);

    tell_proxy("break");
    EVENTUALLY(failures > 0);
    EVENTUALLY(dueq_feed_next(feed, &after) <= DUEQ_INVALID);
    OK(dueq_feed_end(feed, before, DUEQ_DONE, NULL));

    tell_proxy("mend");
    EVENTUALLY(dueq_send(worked, "", 0, "key", 0) > DUEQ_INVALID);
    EVENTUALLY(dueq_send(fed, "", 0, "key", 0) > DUEQ_INVALID);
    EVENTUALLY(handled > 0 && recoveries > 0);
    EVENTUALLY(dueq_feed_next(feed, &after) == DUEQ_OK);
    EVENTUALLY(has_counts(fed, 0, 0, 1, 0));
    dueq_workers_free(workers);
    dueq_feed_free(feed);
    return 0;
}
