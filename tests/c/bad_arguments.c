/* Every export, given NULL, zero, huge and malformed arguments. headers.sh checks the "every". */
#include "expect.h"
#include <dueq/queue.h>

#define INVALID(call, argument) FAILS(call, DUEQ_INVALID, argument)
#define TOO_LARGE(call, argument) FAILS(call, DUEQ_TOO_LARGE, argument)
/* As FAILS, and the call leaves NULL in `handle`. */
#define MAKES_NO(handle, call, status, argument) \
    (handle = (void *)item, FAILS(call, status, argument), EXPECT(handle == NULL))

static char item[8], too_long[DUEQ_MAX_REASON + 2];
static size_t count;

static void classic(void)
{
    Queue queue = {0};
    int value;

    FAILS(enqueue(NULL, 1), -1, "queue");
    FAILS(dequeue(&queue, NULL), -1, "value");
    FAILS(dequeue(NULL, &value), -1, "queue");
    FAILS(dueq_classic_enqueue(&queue, 0, 1), -1, "size");
    FAILS(dueq_classic_dequeue(&queue, 0x7FFFFFFF, &value), -1, "size");
}

static void ring(void)
{
    dueq_ring *ring;

    INVALID(dueq_ring_new(1, 1, 0, NULL), "ring");
    MAKES_NO(ring, dueq_ring_new(0, 1, 0, &ring), DUEQ_INVALID, "capacity");
    MAKES_NO(ring, dueq_ring_new(1, 0, 0, &ring), DUEQ_INVALID, "item_size");
    MAKES_NO(ring, dueq_ring_new(1, 1, 2, &ring), DUEQ_INVALID, "flags");
    MAKES_NO(ring, dueq_ring_new(SIZE_MAX, 2, 0, &ring), DUEQ_TOO_LARGE, "capacity");
    MAKES_NO(ring, dueq_ring_new(1, SIZE_MAX, 0, &ring), DUEQ_TOO_LARGE, "item_size");
    MAKES_NO(ring, dueq_ring_new(SIZE_MAX / 4, 1, 0, &ring), DUEQ_NO_MEMORY, "capacity");

    OK(dueq_ring_new(1, sizeof item, 0, &ring));
    INVALID(dueq_ring_push(NULL, item, 0), "ring");
    INVALID(dueq_ring_push(ring, NULL, 0), "item");
    INVALID(dueq_ring_pop(NULL, item, 0), "ring");
    INVALID(dueq_ring_pop(ring, NULL, DUEQ_FOREVER), "item");
    INVALID(dueq_ring_push_many(NULL, item, 1, 0, &count), "ring");
    INVALID(dueq_ring_push_many(ring, NULL, 1, 0, &count), "items");
    INVALID(dueq_ring_push_many(ring, item, 1, 0, NULL), "pushed");
    TOO_LARGE(dueq_ring_push_many(ring, item, SIZE_MAX, 0, &count), "count");
    INVALID(dueq_ring_pop_many(NULL, item, 1, 0, &count), "ring");
    INVALID(dueq_ring_pop_many(ring, NULL, 1, 0, &count), "items");
    INVALID(dueq_ring_pop_many(ring, item, 1, 0, NULL), "popped");
    TOO_LARGE(dueq_ring_pop_many(ring, item, SIZE_MAX, 0, &count), "max");
    OK(dueq_ring_push_many(ring, NULL, 0, DUEQ_FOREVER, &count));
    OK(dueq_ring_pop_many(ring, NULL, 0, DUEQ_FOREVER, &count));
    EXPECT(count == 0 && dueq_ring_len(ring) == 0 && dueq_ring_len(NULL) == 0);
    dueq_ring_close(NULL);
    dueq_ring_free(NULL);
    dueq_ring_free(ring);
}

static void delay(void)
{
    dueq_delay *delay;
    uint64_t ticket;

    INVALID(dueq_delay_new(1, NULL), "delay");
    MAKES_NO(delay, dueq_delay_new(0, &delay), DUEQ_INVALID, "item_size");
    MAKES_NO(delay, dueq_delay_new(SIZE_MAX, &delay), DUEQ_TOO_LARGE, "item_size");
    OK(dueq_delay_new(SIZE_MAX / 4, &delay));
    FAILS(dueq_delay_add(delay, item, 0, NULL), DUEQ_NO_MEMORY, "item_size");
    dueq_delay_free(delay);

    OK(dueq_delay_new(sizeof item, &delay));
    OK(dueq_delay_add(delay, item, 0, &ticket));
    INVALID(dueq_delay_add(NULL, item, 0, NULL), "delay");
    INVALID(dueq_delay_add(delay, NULL, 0, NULL), "item");
    INVALID(dueq_delay_add(delay, item, INT64_MAX, &ticket), "delay_ms");
    INVALID(dueq_delay_take(NULL, item, 0), "delay");
    INVALID(dueq_delay_take(delay, NULL, 0), "item");
    INVALID(dueq_delay_cancel(NULL, ticket, NULL), "delay");
    EXPECT_STATUS(dueq_delay_cancel(delay, 0, NULL), DUEQ_NOT_FOUND);
    EXPECT_STATUS(dueq_delay_cancel(delay, UINT64_MAX, NULL), DUEQ_NOT_FOUND);
    INVALID(dueq_delay_reschedule(delay, ticket, INT64_MAX), "delay_ms");
    INVALID(dueq_delay_reschedule(NULL, ticket, 0), "delay is");
    INVALID(dueq_delay_peek(NULL, NULL, NULL), "delay");
    INVALID(dueq_delay_drain(delay, NULL, 1, 0, NULL, &count), "items");
    INVALID(dueq_delay_drain(NULL, item, 1, 0, NULL, &count), "delay");
    INVALID(dueq_delay_drain(delay, item, 1, 2, NULL, &count), "flags");
    INVALID(dueq_delay_drain(delay, item, 1, 0, NULL, NULL), "drained");
    TOO_LARGE(dueq_delay_drain(delay, item, SIZE_MAX, 0, NULL, &count), "max");
    EXPECT(dueq_delay_len(delay) == 1 && dueq_delay_len(NULL) == 0);
    dueq_delay_close(NULL);
    dueq_delay_free(NULL);
    dueq_delay_free(delay);
}

static void stores(dueq_store *open, const char *url)
{
    const size_t sizes[] = {0, 1, 9, SIZE_MAX};
    dueq_store_options options = {.size = sizeof options, .flags = 8};
    dueq_store *store;
    int value;

    INVALID(dueq_store_open(url, NULL, NULL), "store");
    MAKES_NO(store, dueq_store_open(NULL, NULL, &store), DUEQ_INVALID, "url");
    MAKES_NO(store, dueq_store_open("", NULL, &store), DUEQ_INVALID, "url");
    MAKES_NO(store, dueq_store_open("sqlite:", NULL, &store), DUEQ_INVALID, "url");
    MAKES_NO(store, dueq_store_open("\xFF://me:secret@host", NULL, &store), DUEQ_INVALID, "url");
    EXPECT(!strstr(dueq_last_error(), "secret"));
    MAKES_NO(store, dueq_store_open(url, &options, &store), DUEQ_INVALID, "flags");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        options.size = sizes[i];
        MAKES_NO(store, dueq_store_open(url, &options, &store), DUEQ_INVALID, "options->size");
    }
    options = (dueq_store_options){sizeof options, 0, UINT32_MAX, INT64_MAX};
    OK(dueq_store_open(url, &options, &store));
    dueq_store_free(store);
    dueq_store_free(NULL);

    INVALID(dueq_sql_enqueue(NULL, 1), "store");
    INVALID(dueq_sql_dequeue(open, NULL), "value");
    INVALID(dueq_sql_dequeue(NULL, &value), "store");
    FAILS(dueq_sql_enqueue(open, 1), DUEQ_UNSUPPORTED, "odbc:");
}

static void opening_queues(dueq_store *store)
{
    dueq_queue_options options = {.size = sizeof options, .lease_ms = -1};
    dueq_queue *queue;

    INVALID(dueq_queue_open(store, "name", NULL, NULL), "queue");
    MAKES_NO(queue, dueq_queue_open(NULL, "name", NULL, &queue), DUEQ_INVALID, "store");
    MAKES_NO(queue, dueq_queue_open(store, NULL, NULL, &queue), DUEQ_INVALID, "name");
    MAKES_NO(queue, dueq_queue_open(store, "", NULL, &queue), DUEQ_INVALID, "name");
    MAKES_NO(queue, dueq_queue_open(store, too_long, NULL, &queue), DUEQ_TOO_LARGE, "name");
    MAKES_NO(queue, dueq_queue_open(store, "name", &options, &queue), DUEQ_INVALID, "lease_ms");
    options.lease_ms = INT64_MAX;
    MAKES_NO(queue, dueq_queue_open(store, "name", &options, &queue), DUEQ_INVALID, "lease_ms");
    dueq_queue_close(NULL);
    dueq_queue_free(NULL);
}

static void sending(dueq_queue *queue)
{
    dueq_outgoing batch[2] = {{"good", 4, NULL, 0, 0}, {NULL, 1, NULL, 0, 0}};

    INVALID(dueq_send(NULL, "", 0, NULL, 0), "queue");
    INVALID(dueq_send(queue, NULL, 1, NULL, 0), "body");
    INVALID(dueq_send(queue, "", 0, "", 0), "key");
    INVALID(dueq_send(queue, "", 0, NULL, INT64_MAX), "delay_ms");
    TOO_LARGE(dueq_send(queue, "", SIZE_MAX, NULL, 0), "body_len");
    TOO_LARGE(dueq_send(queue, "", 0, too_long, 0), "key");
    INVALID(dueq_send_at(NULL, "", 0, NULL, 0), "queue");
    INVALID(dueq_send_at(queue, "", 0, NULL, INT64_MAX), "unix_ms");
    INVALID(dueq_send_many(NULL, batch, 1, NULL), "queue");
    INVALID(dueq_send_many(queue, NULL, 1, NULL), "messages");
    INVALID(dueq_send_many(queue, batch, 2, NULL), "body");
    TOO_LARGE(dueq_send_many(queue, batch, SIZE_MAX, NULL), "count");
    OK(dueq_send_many(queue, NULL, 0, NULL));

    INVALID(dueq_cancel(NULL, "key"), "queue");
    INVALID(dueq_cancel(queue, NULL), "key");
    TOO_LARGE(dueq_cancel(queue, too_long), "key");
    INVALID(dueq_delete(NULL, "key"), "queue");
    INVALID(dueq_delete(queue, ""), "key");
    INVALID(dueq_reschedule(NULL, "key", 0, 0), "queue");
    INVALID(dueq_reschedule(queue, NULL, 0, 0), "key");
    INVALID(dueq_reschedule(queue, "key", INT64_MAX, 0), "delay_ms");
    INVALID(dueq_reschedule_at(queue, "key", 0, 4), "flags");
    INVALID(dueq_reschedule_at(queue, "key", INT64_MAX, 0), "unix_ms");
    EXPECT(has_counts(queue, 0, 0, 0, 0));
}

static void receiving(dueq_queue *queue)
{
    dueq_message *message, *batch[2] = {NULL, NULL};

    OK(dueq_send_at(queue, NULL, 0, NULL, INT64_MIN));
    MAKES_NO(message, dueq_receive(NULL, 0, &message), DUEQ_INVALID, "queue");
    INVALID(dueq_receive(queue, 0, NULL), "message");
    INVALID(dueq_receive_many(NULL, 0, batch, 1, &count), "queue");
    INVALID(dueq_receive_many(queue, 0, NULL, 1, &count), "messages");
    INVALID(dueq_receive_many(queue, 0, batch, 1, NULL), "received");
    TOO_LARGE(dueq_receive_many(queue, 0, batch, SIZE_MAX, &count), "max");
    OK(dueq_receive_many(queue, DUEQ_FOREVER, NULL, 0, &count));
    OK(dueq_receive(queue, INT64_MAX, &message));

    batch[0] = message;
    INVALID(dueq_ack_many(batch, 2, NULL), "messages");
    INVALID(dueq_ack(NULL), "message is");
    INVALID(dueq_ack_many(NULL, 1, NULL), "messages");
    TOO_LARGE(dueq_ack_many(batch, SIZE_MAX, NULL), "count");
    OK(dueq_ack_many(NULL, 0, NULL));
    INVALID(dueq_release(NULL), "message");
    INVALID(dueq_retry(message, INT64_MAX), "delay_ms");
    INVALID(dueq_retry(NULL, 0), "message");
    INVALID(dueq_repeat_at(message, INT64_MAX), "unix_ms");
    INVALID(dueq_repeat_at(NULL, 0), "message");
    TOO_LARGE(dueq_bury(message, too_long), "reason");
    INVALID(dueq_bury(NULL, NULL), "message");
    INVALID(dueq_extend(message, INT64_MAX), "lease_ms");
    INVALID(dueq_extend(message, DUEQ_FOREVER), "lease_ms is negative");
    INVALID(dueq_extend(message, INT64_MIN), "lease_ms is negative");
    INVALID(dueq_extend(NULL, 0), "message");
    OK(dueq_ack(message));
    dueq_message_free(message);
    dueq_message_free(NULL);
}

static void looking(dueq_queue *queue)
{
    dueq_stats stats = {0};
    dueq_entry *entry;

    INVALID(dueq_queue_stats(NULL, &stats), "queue");
    INVALID(dueq_queue_stats(queue, NULL), "stats");
    INVALID(dueq_queue_stats(queue, &stats), "stats->size");
    INVALID(dueq_queue_list(NULL, DUEQ_DEAD, NULL, &entry, 1, &count), "queue");
    INVALID(dueq_queue_list(queue, 0, NULL, &entry, 1, &count), "state");
    INVALID(dueq_queue_list(queue, DUEQ_DEAD, NULL, NULL, 1, &count), "entries");
    INVALID(dueq_queue_list(queue, DUEQ_DEAD, NULL, &entry, 1, NULL), "listed");
    TOO_LARGE(dueq_queue_list(queue, DUEQ_DEAD, NULL, &entry, SIZE_MAX, &count), "max");
    MAKES_NO(entry, dueq_queue_find(NULL, "key", 0, &entry), DUEQ_INVALID, "queue");
    MAKES_NO(entry, dueq_queue_find(queue, NULL, UINT64_MAX, &entry), DUEQ_NOT_FOUND, "");
    INVALID(dueq_queue_find(queue, "key", 0, NULL), "entry");
    INVALID(dueq_redrive(NULL, "key", 0), "queue");
    INVALID(dueq_redrive(queue, "", 0), "key");
    INVALID(dueq_queue_redrive(NULL, NULL), "queue");
    INVALID(dueq_queue_purge(queue, -1, NULL), "state");
    INVALID(dueq_queue_purge(NULL, DUEQ_DEAD, NULL), "queue");
    dueq_entry_free(NULL);
}

static int on_message(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    return (void)context, (void)message, (void)reason, (void)reason_size, DUEQ_DONE;
}

static void on_item(void *context, void *due)
{
    (void)context, (void)due;
}

static void workers(dueq_queue *queue)
{
    dueq_workers_options options = {.size = sizeof options, .threads = UINT32_MAX};
    dueq_workers *workers;
    dueq_delay *delay;
    int fd;

    OK(dueq_delay_new(1, &delay));
    INVALID(dueq_queue_work(queue, on_message, NULL, NULL, NULL), "workers");
    MAKES_NO(workers, dueq_queue_work(NULL, on_message, NULL, NULL, &workers), DUEQ_INVALID, "queue");
    MAKES_NO(workers, dueq_queue_work(queue, NULL, NULL, NULL, &workers), DUEQ_INVALID, "callback");
    MAKES_NO(workers, dueq_queue_work(queue, on_message, NULL, &options, &workers), DUEQ_TOO_LARGE, "threads");
    MAKES_NO(workers, dueq_delay_work(NULL, on_item, NULL, NULL, &workers), DUEQ_INVALID, "delay");
    MAKES_NO(workers, dueq_delay_work(delay, NULL, NULL, NULL, &workers), DUEQ_INVALID, "callback");
    MAKES_NO(workers, dueq_delay_work(delay, on_item, NULL, &options, &workers), DUEQ_TOO_LARGE, "threads");
    INVALID(dueq_workers_stop(NULL, 0), "workers");
    INVALID(dueq_delay_fd(NULL, &fd), "delay");
    INVALID(dueq_delay_fd(delay, NULL), "fd");
    dueq_workers_close(NULL);
    dueq_workers_free(NULL);
    dueq_delay_free(delay);
}

static void feeds(dueq_queue *queue)
{
    dueq_message *message;
    dueq_feed *feed;
    int fd;

    INVALID(dueq_feed_new(queue, 0, NULL), "feed");
    MAKES_NO(feed, dueq_feed_new(NULL, 0, &feed), DUEQ_INVALID, "queue");
    MAKES_NO(feed, dueq_feed_new(queue, SIZE_MAX, &feed), DUEQ_TOO_LARGE, "prefetch");
    OK(dueq_feed_new(queue, 0, &feed));
    INVALID(dueq_feed_fd(NULL, &fd), "feed");
    INVALID(dueq_feed_fd(feed, NULL), "fd");
    MAKES_NO(message, dueq_feed_next(NULL, &message), DUEQ_INVALID, "feed");
    INVALID(dueq_feed_next(feed, NULL), "message");
    INVALID(dueq_feed_end(NULL, NULL, DUEQ_DONE, NULL), "feed");
    INVALID(dueq_feed_end(feed, NULL, DUEQ_DONE, NULL), "message");
    INVALID(dueq_feed_stop(NULL, 0), "feed");
    dueq_feed_free(NULL);
    dueq_feed_free(feed);
}

static void orders(dueq_store *store)
{
    const char *not_ids[] = {"", "1110100000120270000001", "1110100000120270000000x",
                             "1-101000001202700000001", "11101000001202700000000", too_long};
    dueq_orders_options options = {.size = sizeof options, .time_zone = "../../etc/passwd"};
    char id[DUEQ_ORDER_ID_SIZE] = "untouched";
    dueq_order_fields fields;
    dueq_orders *orders;

    INVALID(dueq_orders_open(store, NULL, NULL), "orders");
    MAKES_NO(orders, dueq_orders_open(NULL, NULL, &orders), DUEQ_INVALID, "store");
    MAKES_NO(orders, dueq_orders_open(store, &options, &orders), DUEQ_INVALID, "time_zone");
    options = (dueq_orders_options){sizeof options, NULL, UINT32_MAX, NULL};
    OK(dueq_orders_open(store, &options, &orders));
    INVALID(dueq_orders_next(NULL, "1", "110100", "0001", id), "orders");
    INVALID(dueq_orders_next(orders, NULL, "110100", "0001", id), "business");
    INVALID(dueq_orders_next(orders, "1", "\xE5\x8C\x97\xE4\xBA\xAC", "0001", id), "city");
    INVALID(dueq_orders_next(orders, "", "110100", "0001", id), "business");
    INVALID(dueq_orders_next(orders, "1", "110100", too_long, id), "channel");
    INVALID(dueq_orders_next(orders, "1", "110100", "0001", NULL), "id");
    EXPECT(strcmp(id, "untouched") == 0);
    OK(dueq_orders_next(orders, "1", "110100", "0001", id));
    EXPECT(strcmp(id + 15, "00000001") == 0);

    INVALID(dueq_order_split(NULL, &fields), "id");
    INVALID(dueq_order_split(id, NULL), "fields");
    for (size_t i = 0; i < sizeof not_ids / sizeof *not_ids; i++)
        INVALID(dueq_order_split(not_ids[i], &fields), "id is not an order number");
    dueq_orders_free(orders);
    dueq_orders_free(NULL);
}

static int ignore(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    (void)context, (void)message, (void)reason, (void)reason_size;
    return DUEQ_DONE;
}

static void asynchronous(dueq_store *store, dueq_queue *queue, const char *url)
{
    dueq_outgoing message = {item, sizeof item, NULL, 0, 0};
    dueq_completion done = {0};
    dueq_sequence *sequence;
    dueq_workers *workers;
    dueq_queue *foreign;
    dueq_orders *orders;
    dueq_async *async;
    dueq_store *other;
    int fd;

    OK(dueq_store_open(url, NULL, &other));
    foreign = new_queue(other, NULL);
    OK(dueq_orders_open(store, NULL, &orders));
    OK(dueq_sequence_open(other, "foreign", NULL, &sequence));
    MAKES_NO(workers, dueq_queues_work(NULL, 1, ignore, NULL, NULL, &workers), DUEQ_INVALID, "queues");
    INVALID(dueq_queues_work(&queue, 0, ignore, NULL, NULL, &workers), "count");
    TOO_LARGE(dueq_queues_work(&queue, SIZE_MAX, ignore, NULL, NULL, &workers), "count");
    INVALID(dueq_queues_work(&queue, 1, NULL, NULL, NULL, &workers), "callback");
    INVALID(dueq_queues_work((dueq_queue *[]){queue, NULL}, 2, ignore, NULL, NULL, &workers), "one of queues");
    INVALID(dueq_queues_work((dueq_queue *[]){queue, queue}, 2, ignore, NULL, NULL, &workers), "queues[1] has the name");
    INVALID(dueq_queues_work((dueq_queue *[]){queue, foreign}, 2, ignore, NULL, NULL, &workers), "another store");

    INVALID(dueq_async_new(store, 1, NULL), "async");
    MAKES_NO(async, dueq_async_new(NULL, 1, &async), DUEQ_INVALID, "store");
    MAKES_NO(async, dueq_async_new(store, SIZE_MAX, &async), DUEQ_TOO_LARGE, "max_pending");
    OK(dueq_async_new(store, 1, &async));
    INVALID(dueq_async_send(NULL, queue, &message, NULL, NULL), "async");
    INVALID(dueq_async_send(async, NULL, &message, NULL, NULL), "queue");
    INVALID(dueq_async_send(async, foreign, &message, NULL, NULL), "another store");
    INVALID(dueq_async_send(async, queue, NULL, NULL, NULL), "message");
    INVALID(dueq_async_send(async, queue, &message, &(dueq_send_options){0}, NULL), "size");
    TOO_LARGE(dueq_async_send(async, queue, &(dueq_outgoing){item, SIZE_MAX, NULL, 0, 0}, NULL, NULL), "body_len");
    INVALID(dueq_async_cancel(async, queue, NULL, NULL), "key");
    TOO_LARGE(dueq_async_cancel(async, queue, too_long, NULL), "key");
    INVALID(dueq_async_reschedule(async, queue, "key", 0, 64, NULL), "flags");
    INVALID(dueq_async_reschedule_at(async, queue, "key", INT64_MAX, 0, NULL), "9999");
    INVALID(dueq_async_order(async, NULL, "1", "110100", "0001", NULL), "orders");
    INVALID(dueq_async_order(async, orders, "1", "1101", "0001", NULL), "city");
    INVALID(dueq_async_sequence(async, NULL, NULL), "sequence");
    INVALID(dueq_async_sequence(async, sequence, NULL), "another store");
    INVALID(dueq_async_fd(NULL, &fd), "async");
    INVALID(dueq_async_fd(async, NULL), "fd");
    INVALID(dueq_async_next(async, DUEQ_FOREVER, NULL), "completion");
    INVALID(dueq_async_next(async, DUEQ_FOREVER, &done), "completion->size");
    INVALID(dueq_async_stop(NULL, 0), "async");
    OK(dueq_async_stop(async, DUEQ_FOREVER));
    done.size = sizeof done;
    EXPECT_STATUS(dueq_async_next(async, 0, &done), DUEQ_CLOSED);
    OK(dueq_async_free(async));
    OK(dueq_async_free(NULL));
    dueq_sequence_free(sequence);
    dueq_orders_free(orders);
    dueq_queue_free(foreign);
    dueq_store_free(other);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);
    dueq_queue *queue = new_queue(store, NULL);

    memset(too_long, 'x', sizeof too_long - 1);
    EXPECT(strcmp(dueq_status_name(12345), "DUEQ_UNKNOWN") == 0 && *dueq_version());
    classic();
    ring();
    delay();
    stores(store, argv[1]);
    opening_queues(store);
    sending(queue);
    receiving(queue);
    looking(queue);
    workers(queue);
    feeds(queue);
    orders(store);
    asynchronous(store, queue, argv[1]);
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
