/* A reminder that repeats without drift and survives restarts. Usage: reminder [STORE_URL] */
#include "check.h"

enum { PERIOD_MS = 200 };

int main(int argc, char **argv)
{
    dueq_store *store;
    dueq_queue *queue;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "reminders", NULL, &queue));

    /* Every process may do this as it starts: all but the first get DUEQ_DUPLICATE. */
    check(dueq_send(queue, "stand up", 8, "stretch", PERIOD_MS));

    for (int count = 1; count <= 3; count++) {
        dueq_message *message;

        check(dueq_receive(queue, DUEQ_FOREVER, &message));
        printf("reminder %d: %s\n", count, (const char *)message->body);
        check(dueq_repeat_at(message, message->due_unix_ms + PERIOD_MS));
        dueq_message_free(message);
    }
    if (check(dueq_cancel(queue, "stretch")) == DUEQ_OK)
        puts("cancelled");

    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
