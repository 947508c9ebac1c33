/* A reminder that comes every second, and survives restarts and failed runs. Usage: reminder [STORE_URL] */
#include "check.h"

int main(int argc, char **argv)
{
    dueq_store *store;
    dueq_queue *queue;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "reminders", NULL, &queue));

    /* Every process may do this as it starts. "0 9 * * MON-FRI" would be nine on each working day. */
    check(dueq_schedule(queue, "stretch", "* * * * * *", "Asia/Shanghai", "stand up", 8));

    for (int count = 1; count <= 3; count++) {
        dueq_message *message;

        check(dueq_receive(queue, DUEQ_FOREVER, &message));
        printf("reminder %d: %s\n", count, (const char *)message->body);
        check(dueq_ack(message));
        dueq_message_free(message);
    }
    if (check(dueq_unschedule(queue, "stretch")) == DUEQ_OK)
        puts("cancelled");

    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
