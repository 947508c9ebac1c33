/* What the C interface adds to each call: outputs, flags, defaults and lifetimes. */
#include "expect.h"

enum { HOUR = 3600000 };

static void ring(void)
{
    const short in[] = {1, 2, 3, 4};
    short out[4] = {0};
    size_t moved = 99;
    dueq_ring *ring;

    OK(dueq_ring_new(3, sizeof(short), DUEQ_RING_SPSC, &ring));
    EXPECT_STATUS(dueq_ring_pop_many(ring, out, 4, 1, &moved), DUEQ_EMPTY);
    EXPECT(moved == 99);
    OK(dueq_ring_push_many(ring, in, 4, 0, &moved));
    EXPECT(moved == 3 && dueq_ring_len(ring) == 3);
    EXPECT_STATUS(dueq_ring_push(ring, in, 0), DUEQ_FULL);
    dueq_ring_close(ring);
    OK(dueq_ring_pop_many(ring, out, 4, DUEQ_FOREVER, &moved));
    EXPECT(moved == 3 && out[2] == 3 && out[3] == 0);
    EXPECT_STATUS(dueq_ring_pop(ring, out, INT64_MAX), DUEQ_CLOSED);
    dueq_ring_free(ring);
}

static void delay(void)
{
    char items[3] = {0};
    int64_t due_in[3];
    uint64_t ticket;
    size_t drained;
    dueq_delay *delay;

    OK(dueq_delay_new(1, &delay));
    OK(dueq_delay_add(delay, "c", 0, &ticket));
    OK(dueq_delay_reschedule(delay, ticket, 2 * HOUR));
    OK(dueq_delay_add(delay, "b", HOUR, NULL));
    OK(dueq_delay_peek(delay, items, due_in));
    EXPECT(items[0] == 'b' && due_in[0] > HOUR / 2 && due_in[0] <= HOUR + 1);
    OK(dueq_delay_add(delay, "a", INT64_MIN, NULL));
    OK(dueq_delay_drain(delay, items, 3, 0, NULL, &drained));
    EXPECT(drained == 1 && items[0] == 'a');
    OK(dueq_delay_drain(delay, items, 3, DUEQ_DRAIN_ALL, due_in, &drained));
    EXPECT(drained == 2 && memcmp(items, "bc", 2) == 0 && due_in[1] > HOUR);
    EXPECT_STATUS(dueq_delay_cancel(delay, ticket, items), DUEQ_NOT_FOUND);
    dueq_delay_free(delay);
}

static void batches(dueq_queue *queue)
{
    const dueq_outgoing batch[] = {
        {"one", 3, "key", 0, 0}, {"again", 5, "key", 0, 0}, {NULL, 0, NULL, HOUR, 1000}};
    dueq_message *messages[3];
    int results[3];
    size_t received;

    EXPECT_STATUS(dueq_send_many(queue, batch, 3, results), DUEQ_DUPLICATE);
    EXPECT(results[0] == DUEQ_OK && results[1] == DUEQ_DUPLICATE && results[2] == DUEQ_OK);
    OK(dueq_receive_many(queue, 0, messages, 3, &received));
    EXPECT(received == 2 && messages[0]->due_unix_ms == 1000 && messages[0]->key == NULL);
    EXPECT(strcmp(messages[0]->body, "") == 0 && strcmp(messages[1]->body, "one") == 0);
    EXPECT(strcmp(messages[1]->key, "key") == 0 && messages[1]->attempt == 1);
    OK(dueq_retry(messages[0], HOUR));
    EXPECT_STATUS(dueq_ack_many(messages, 2, results), DUEQ_LEASE_LOST);
    EXPECT(results[0] == DUEQ_LEASE_LOST && results[1] == DUEQ_OK && has_counts(queue, 0, 1, 0, 0));
    dueq_message_free(messages[0]);
    dueq_message_free(messages[1]);
}

static void dead_messages(dueq_queue *queue)
{
    dueq_entry *first, *second, *found;
    dueq_message *message;
    uint64_t count;
    size_t listed;

    for (int i = 0; i < 2; i++) {
        OK(dueq_send(queue, "body", 4, i ? NULL : "key", -5));
        OK(dueq_receive(queue, 0, &message));
        OK(dueq_bury(message, i ? NULL : "why"));
        dueq_message_free(message);
    }
    OK(dueq_queue_list(queue, DUEQ_DEAD, NULL, &first, 1, &listed));
    EXPECT(listed == 1 && strcmp(first->reason, "why") == 0 && !first->body && first->body_len == 4);
    OK(dueq_queue_list(queue, DUEQ_DEAD, first, &second, 1, &listed));
    EXPECT(listed == 1 && !second->reason && !second->key && second->attempts == 1);
    OK(dueq_queue_find(queue, NULL, second->id, &found));
    EXPECT(found->state == DUEQ_DEAD && strcmp(found->body, "body") == 0);
    OK(dueq_redrive(queue, "key", 0));
    OK(dueq_queue_redrive(queue, &count));
    EXPECT(count == 1 && has_counts(queue, 2, 1, 0, 0));
    OK(dueq_queue_purge(queue, DUEQ_READY, &count));
    EXPECT(count == 2 && has_counts(queue, 0, 1, 0, 0));
    dueq_entry_free(first);
    dueq_entry_free(second);
    dueq_entry_free(found);
}

/* A caller built with an older header passes shorter structs, and one with a newer passes longer. */
static void other_versions(dueq_store *store)
{
    struct { size_t size; int64_t lease_ms; } *older = malloc(sizeof *older);
    struct { dueq_queue_options known; int64_t unknown; } newer = {{.size = sizeof newer}, 0};
    struct { size_t size; uint64_t ready; } *stats = malloc(sizeof *stats);
    dueq_message *message;
    dueq_queue *queue;

    older->size = sizeof *older;
    older->lease_ms = 1;
    queue = new_queue(store, (dueq_queue_options *)older);
    OK(dueq_send(queue, "", 0, NULL, 0));
    OK(dueq_receive(queue, 0, &message));
    usleep(20000);
    stats->size = sizeof *stats;
    OK(dueq_queue_stats(queue, (dueq_stats *)stats));
    EXPECT(stats->size == sizeof *stats && stats->ready == 1);
    dueq_message_free(message);
    dueq_queue_free(queue);
    free(older);
    free(stats);

    dueq_queue_free(new_queue(store, &newer.known));
    newer.unknown = 1;
    FAILS(dueq_queue_open(store, "name", &newer.known, &queue), DUEQ_INVALID, "options");
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);
    dueq_queue *queue = new_queue(store, NULL);
    dueq_message *message = (dueq_message *)queue;
    char version[32];

    snprintf(version, sizeof version, "%d.%d.%d", DUEQ_VERSION_MAJOR, DUEQ_VERSION_MINOR, DUEQ_VERSION_PATCH);
    EXPECT(strcmp(dueq_version(), version) == 0 && strcmp(DUEQ_VERSION, version) == 0);
    ring();
    delay();
    batches(queue);
    dead_messages(queue);
    EXPECT_STATUS(dueq_receive(queue, 0, &message), DUEQ_EMPTY);
    EXPECT(message == NULL && strcmp(dueq_last_error(), "") == 0);
    other_versions(store);

    /* Handles may be freed in any order. */
    dueq_store_free(store);
    OK(dueq_send(queue, "", 0, NULL, 0));
    OK(dueq_receive(queue, 0, &message));
    dueq_queue_free(queue);
    OK(dueq_ack(message));
    dueq_message_free(message);
    return 0;
}
