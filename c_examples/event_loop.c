/* One thread serves two durable queues and a delay queue from its own poll() loop, and never
 * blocks on the store there. Usage: event_loop [STORE_URL] */
#include "check.h"
#include <poll.h>

static int messages, timers;

static void on_feed(dueq_feed *feed, const char *name)
{
    dueq_message *message;
    int status;

    while ((status = dueq_feed_next(feed, &message)) == DUEQ_OK) {
        printf("%s: %s\n", name, (const char *)message->body);
        check(dueq_feed_end(feed, message, DUEQ_DONE, NULL));
        dueq_message_free(message);
        messages++;
    }
    if (status <= DUEQ_INVALID)
        fprintf(stderr, "%s: %s\n", name, dueq_last_error()); /* The feed keeps trying. */
}

int main(int argc, char **argv)
{
    const char *names[] = {"mail", "sms"};
    struct pollfd polled[3] = {{.events = POLLIN}, {.events = POLLIN}, {.events = POLLIN}};
    dueq_feed *feeds[2];
    dueq_store *store;
    dueq_delay *delay;
    int item = 42;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    for (int i = 0; i < 2; i++) {
        dueq_queue *queue;
        check(dueq_queue_open(store, names[i], NULL, &queue));
        check(dueq_send(queue, "hello", 5, NULL, 100));
        check(dueq_feed_new(queue, 16, &feeds[i]));
        check(dueq_feed_fd(feeds[i], &polled[i].fd));
        dueq_queue_free(queue);
    }
    check(dueq_delay_new(sizeof item, &delay));
    check(dueq_delay_add(delay, &item, 200, NULL));
    check(dueq_delay_fd(delay, &polled[2].fd));

    while (messages < 2 || timers < 1) {
        poll(polled, 3, -1);
        for (int i = 0; i < 2; i++)
            if (polled[i].revents)
                on_feed(feeds[i], names[i]);
        while (polled[2].revents && dueq_delay_take(delay, &item, 0) == DUEQ_OK)
            timers++;
    }
    printf("%d messages and %d timer\n", messages, timers);

    dueq_feed_free(feeds[0]);
    dueq_feed_free(feeds[1]);
    dueq_delay_free(delay);
    dueq_store_free(store);
    return 0;
}
