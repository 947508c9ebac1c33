/* Passes each message to a receiver that fails one time in five, until it is killed. That receiver is the
 * file "arrived", with a line for each event. Usage: order_events STORE_URL QUEUE */
#include "expect.h"
#include <fcntl.h>

static int arrived;

static int pass_on(void *context, dueq_message *event, char *reason, size_t size)
{
    (void)context;
    if (random() % 5 == 0)
        return snprintf(reason, size, "HTTP 503"), DUEQ_RETRY;
    EXPECT(dprintf(arrived, "%s %s %u\n", event->group, (const char *)event->body, event->attempt) > 0);
    return DUEQ_DONE;
}

int main(int argc, char **argv)
{
    const int64_t waits[] = {5, 5, 50};
    dueq_queue_options options = {
        .size = sizeof options, .lease_ms = 5000, .max_attempts = 1000, .retry_ms = waits, .retry_count = 3};
    dueq_queue *queue;
    dueq_workers *workers;

    srandom((unsigned)getpid());
    EXPECT(argc == 3 && (arrived = open("arrived", O_WRONLY | O_CREAT | O_APPEND, 0600)) >= 0);
    OK(dueq_queue_open(open_store(argc, argv), argv[2], &options, &queue));
    OK(dueq_queue_work(queue, pass_on, NULL, &(dueq_workers_options){.size = sizeof(dueq_workers_options), .threads = 4}, &workers));
    for (;;)
        pause();
}
