/* Under a cap on memory, each huge request is refused or served, and the host lives. */
#include "expect.h"
#include <malloc.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum { MIB = 1 << 20 };

static char body[DUEQ_MAX_BODY];

/* Allows this many more bytes of address space. */
static void cap(rlim_t more)
{
    FILE *statm = fopen("/proc/self/statm", "r");
    unsigned long pages;

    EXPECT(fscanf(statm, "%lu", &pages) == 1 && fclose(statm) == 0);
    EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){pages * (rlim_t)getpagesize() + more, RLIM_INFINITY}) == 0);
}

static void uncap(void)
{
    EXPECT(setrlimit(RLIMIT_AS, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) == 0);
}

static void in_process(void)
{
    dueq_ring *ring;
    dueq_delay *delay;
    size_t added = 0;
    int status;

    OK(dueq_delay_new(MIB, &delay));
    cap(32 * MIB);
    FAILS(dueq_ring_new(1 << 30, 8, 0, &ring), DUEQ_NO_MEMORY, "capacity");
    FAILS(dueq_ring_new(1, 1 << 30, 0, &ring), DUEQ_NO_MEMORY, "item_size");
    while ((status = dueq_delay_add(delay, body, 0, NULL)) == DUEQ_OK)
        added++;
    EXPECT(status == DUEQ_NO_MEMORY && added > 0 && dueq_delay_len(delay) == added);
    OK(dueq_delay_take(delay, body, 0));
    uncap();
    dueq_delay_free(delay);
}

static void count_item(void *calls, void *item)
{
    (void)item;
    ++*(atomic_int *)calls;
}

static int count_message(void *calls, dueq_message *message, char *reason, size_t reason_size)
{
    (void)reason, (void)reason_size;
    count_item(calls, message);
    return DUEQ_DONE;
}

/* There is room for the stacks of some of the threads, which must not begin without the others. */
static void refused_workers_run_no_callback(dueq_store *store)
{
    dueq_workers_options options = {.size = sizeof options, .threads = 1024};
    dueq_queue *queue = new_queue(store, NULL);
    dueq_workers *workers;
    dueq_delay *delay;
    atomic_int calls = 0;

    OK(dueq_delay_new(1, &delay));
    OK(dueq_delay_add(delay, "", 0, NULL));
    OK(dueq_send(queue, "", 0, NULL, 0));
    cap(2000u * MIB);
    FAILS(dueq_queue_work(queue, count_message, &calls, &options, &workers), DUEQ_NO_MEMORY, "thread");
    FAILS(dueq_delay_work(delay, count_item, &calls, &options, &workers), DUEQ_NO_MEMORY, "thread");
    uncap();
    EXPECT(calls == 0 && has_counts(queue, 1, 0, 0, 0) && dueq_delay_len(delay) == 1);
    dueq_delay_free(delay);
    dueq_queue_free(queue);
}

/* A stack that only just fitted would leave its thread nothing to allocate. */
static void a_thread_is_refused_unless_room_is_left(void)
{
    dueq_workers *workers;
    dueq_delay *delay;

    OK(dueq_delay_new(1, &delay));
    cap(9 * MIB);
    FAILS(dueq_delay_work(delay, count_item, NULL, NULL, &workers), DUEQ_NO_MEMORY, "thread");
    uncap();
    dueq_delay_free(delay);
}

static int is_refusal(int status)
{
    if (status != DUEQ_OK && status != DUEQ_NO_MEMORY && status != DUEQ_IN_DOUBT)
        OK(status);
    return status != DUEQ_OK;
}

int main(int argc, char **argv)
{
    dueq_outgoing batch[2] = {{body, sizeof body, NULL, 0, 0}, {body, 1, NULL, 0, 0}};
    dueq_message *message;
    int refusals = 0;

    /* Otherwise threads allocate from space reserved before the cap, and freed blocks linger. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    in_process();
    dueq_store *store = open_store(argc, argv);
    for (rlim_t more = 2 * MIB; more < 50 * MIB; more += 7 * MIB) {
        dueq_queue *queue = new_queue(store, NULL);

        OK(dueq_send(queue, body, sizeof body, NULL, 0));
        cap(more);
        FAILS(dueq_send_many(queue, batch, 2, NULL), DUEQ_TOO_LARGE, "body_len");
        refusals += is_refusal(dueq_receive(queue, 0, &message));
        dueq_message_free(message);
        refusals += is_refusal(dueq_send(queue, body, sizeof body, NULL, 0));
        uncap();
        OK(dueq_queue_purge(queue, DUEQ_READY, NULL));
        OK(dueq_queue_purge(queue, DUEQ_LEASED, NULL));
        dueq_queue_free(queue);
    }
    EXPECT(refusals >= 2);
    refused_workers_run_no_callback(store);
    a_thread_is_refused_unless_room_is_left();
    dueq_store_free(store);
    return 0;
}
