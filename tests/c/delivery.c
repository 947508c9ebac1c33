/* What the C interface adds to groups, priorities, retry schedules, pauses, limits and schedules. */
#include "expect.h"
#include <stdatomic.h>

enum { HOUR = 3600000 };
static atomic_int overruns, deaths;

static int send_one(dueq_queue *queue, const char *key, dueq_send_options options)
{
    options.size = sizeof options;
    return dueq_send_with(queue, &(dueq_outgoing){.body = key, .body_len = strlen(key), .key = key}, 1, &options, NULL);
}

static dueq_stats stats_of(dueq_queue *queue)
{
    dueq_stats stats = {.size = sizeof stats};
    OK(dueq_queue_stats(queue, &stats));
    return stats;
}

static void groups_and_failures(dueq_store *store)
{
    int64_t waits[] = {HOUR};
    dueq_queue_options options = {.size = sizeof options, .retry_ms = waits, .retry_count = 1};
    dueq_queue *queue = new_queue(store, &options);
    dueq_message *message;
    dueq_entry *entry;
    size_t listed;

    waits[0] = 0; /* The handle has a copy. */
    OK(send_one(queue, "first", (dueq_send_options){.group = "order", .priority = -DUEQ_MAX_PRIORITY}));
    OK(send_one(queue, "second", (dueq_send_options){.group = "order", .priority = 2}));
    OK(dueq_receive(queue, 0, &message));
    EXPECT(strcmp(message->group, "order") == 0 && message->priority == -3 && !message->reason);
    EXPECT(strncmp(message->queue, "c-", 2) == 0 && stats_of(queue).behind == 1);
    EXPECT_STATUS(send_one(queue, "first", (dueq_send_options){.flags = DUEQ_REPLACE}), DUEQ_TOO_LATE);
    OK(send_one(queue, "second", (dueq_send_options){.flags = DUEQ_REPLACE}));
    OK(dueq_queue_list(queue, DUEQ_BEHIND, NULL, &entry, 1, &listed));
    EXPECT(listed == 1 && entry->state == DUEQ_BEHIND && entry->behind_id == message->id);
    EXPECT(strcmp(entry->group, "order") == 0 && entry->priority == 2);
    dueq_entry_free(entry);

    OK(dueq_fail(message, "HTTP 503"));
    dueq_message_free(message);
    EXPECT(has_counts(queue, 0, 1, 0, 0));
    EXPECT_STATUS(dueq_reschedule(queue, "first", 0, DUEQ_ONLY_LATER), DUEQ_TOO_LATE);
    OK(dueq_reschedule_at(queue, "first", 5, DUEQ_EVEN_RETRYING));
    OK(dueq_receive(queue, 0, &message));
    OK(dueq_defer(message, -1));
    dueq_message_free(message);
    OK(dueq_receive(queue, 0, &message));
    dueq_queue_free(queue);
    EXPECT(message->attempt == 2 && strcmp(message->reason, "HTTP 503") == 0 && message->queue[0] == 'c');
    OK(dueq_fail(message, NULL));
    dueq_message_free(message);
}

static void controls(dueq_queue *queue)
{
    dueq_message *message;

    OK(dueq_queue_pause(queue, DUEQ_FOREVER));
    OK(dueq_queue_limit(queue, 4000000000u, HOUR));
    EXPECT(stats_of(queue).paused_until_unix_ms == DUEQ_FOREVER);
    EXPECT(stats_of(queue).limit_count == 4000000000u && stats_of(queue).limit_per_ms == HOUR);
    OK(dueq_queue_pause(queue, HOUR));
    EXPECT(stats_of(queue).paused_until_unix_ms > (int64_t)time(NULL) * 1000);
    OK(dueq_queue_resume(queue));
    OK(dueq_queue_limit(queue, 0, -5));
    EXPECT(stats_of(queue).paused_until_unix_ms == 0 && stats_of(queue).limit_count == 0);

    setenv("TZ", "Asia/Shanghai", 1);
    OK(dueq_schedule(queue, "tick", "* * * * * *", NULL, NULL, 0));
    OK(dueq_receive(queue, EVENTUALLY_MS, &message));
    EXPECT(strncmp(message->key, "dueq:tick@2", 11) == 0 && message->body_len == 0 && !message->group);
    dueq_message_free(message);
    OK(dueq_unschedule(queue, "tick"));
    EXPECT_STATUS(dueq_unschedule(queue, "tick"), DUEQ_NOT_FOUND);
    setenv("TZ", "CST-8", 1);
    FAILS(dueq_schedule(queue, "tick", "* * * * *", NULL, NULL, 0), DUEQ_INVALID, "give time_zone");
}

static void bad_arguments(dueq_store *store, dueq_queue *queue)
{
    const int64_t waits[] = {-1, INT64_MAX};
    dueq_queue_options options = {.size = sizeof options, .retry_count = 1};
    dueq_queue *other;

    FAILS(dueq_queue_open(store, "name", &options, &other), DUEQ_INVALID, "retry_ms is NULL");
    for (options.retry_ms = waits; options.retry_ms < waits + 2; options.retry_ms++)
        FAILS(dueq_queue_open(store, "name", &options, &other), DUEQ_INVALID, "retry_ms");
    options.retry_count = SIZE_MAX;
    FAILS(dueq_queue_open(store, "name", &options, &other), DUEQ_TOO_LARGE, "retry_count");
    FAILS(send_one(queue, "key", (dueq_send_options){.flags = 2}), DUEQ_INVALID, "flags");
    FAILS(send_one(queue, "key", (dueq_send_options){.priority = 4}), DUEQ_INVALID, "priority");
    FAILS(dueq_send_with(queue, NULL, 1, NULL, NULL), DUEQ_INVALID, "messages");
    FAILS(dueq_send_with(queue, NULL, 0, &(dueq_send_options){0}, NULL), DUEQ_INVALID, "size");
    FAILS(dueq_queue_pause(queue, -5000), DUEQ_INVALID, "duration_ms");
    FAILS(dueq_queue_pause(queue, INT64_MAX), DUEQ_INVALID, "duration_ms");
    FAILS(dueq_queue_limit(queue, 1, 0), DUEQ_INVALID, "per_ms");
    FAILS(dueq_queue_limit(queue, 1, INT64_MAX), DUEQ_INVALID, "per_ms");
    FAILS(dueq_queue_resume(NULL), DUEQ_INVALID, "queue");
    FAILS(dueq_schedule(queue, NULL, "@daily", "UTC", "", 0), DUEQ_INVALID, "name");
    FAILS(dueq_schedule(queue, "name", NULL, "UTC", "", 0), DUEQ_INVALID, "cron");
    FAILS(dueq_schedule(queue, "name", "@daily", "UTC", "", SIZE_MAX), DUEQ_TOO_LARGE, "body_len");
    FAILS(dueq_unschedule(queue, ""), DUEQ_INVALID, "name");
    FAILS(dueq_fail(NULL, ""), DUEQ_INVALID, "message");
    FAILS(dueq_defer(NULL, 0), DUEQ_INVALID, "message");
    FAILS(dueq_feed_defer(NULL, NULL, 0), DUEQ_INVALID, "feed");
}

static int overrun_and_bury(void *context, dueq_message *message, char *reason, size_t size)
{
    (void)context, (void)message;
    EVENTUALLY(overruns == 1);
    snprintf(reason, size, "too slow");
    return DUEQ_BURY;
}

static void on_log(void *context, int status, const char *text)
{
    (void)context;
    overruns += status == DUEQ_OVERRAN && strstr(text, "20 ms");
    deaths += status == DUEQ_DIED && strstr(text, "too slow");
}

static void consumers(dueq_queue *queue)
{
    dueq_workers_options options = {.size = sizeof options, .log = on_log, .max_run_ms = 20};
    dueq_workers *workers;
    dueq_message *message;
    dueq_feed *feed;

    OK(dueq_send(queue, "", 0, "slow", 0));
    OK(dueq_queue_work(queue, overrun_and_bury, NULL, &options, &workers));
    EVENTUALLY(deaths == 1);
    dueq_workers_free(workers);
    EXPECT(strcmp(dueq_status_name(DUEQ_DIED), "DUEQ_DIED") == 0 && overruns == 1);

    OK(dueq_redrive(queue, "slow", 0));
    OK(dueq_feed_new(queue, 1, &feed));
    EVENTUALLY(dueq_feed_next(feed, &message) == DUEQ_OK);
    OK(dueq_feed_defer(feed, message, HOUR));
    dueq_message_free(message);
    dueq_feed_free(feed);
    EXPECT(has_counts(queue, 0, 1, 0, 0));
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);
    dueq_queue *controlled = new_queue(store, NULL), *consumed = new_queue(store, NULL);

    groups_and_failures(store);
    controls(controlled);
    bad_arguments(store, controlled);
    consumers(consumed);
    dueq_queue_free(controlled);
    dueq_queue_free(consumed);
    dueq_store_free(store);
    return 0;
}
