/* Sends three delayed messages, for consumer.c on this host or another. Usage: producer STORE_URL */
#include "check.h"
#include <string.h>

int main(int argc, char **argv)
{
    const int delays_ms[] = {2000, 0, 1000};
    dueq_store *store;
    dueq_queue *queue;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "greetings", NULL, &queue));
    for (int i = 0; i < 3; i++) {
        char body[32];
        snprintf(body, sizeof body, "after %d ms", delays_ms[i]);
        check(dueq_send(queue, body, strlen(body), NULL, delays_ms[i]));
    }
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
