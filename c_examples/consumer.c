/* Blocks until messages from producer.c fall due, and stops on Ctrl-C. Usage: consumer STORE_URL */
#include "check.h"
#include <signal.h>

static dueq_queue *queue;

static void stop(int signal_number)
{
    (void)signal_number;
    dueq_queue_close(queue);
}

int main(int argc, char **argv)
{
    dueq_store *store;
    dueq_message *message;
    int status;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "greetings", NULL, &queue));
    signal(SIGINT, stop);

    while ((status = dueq_receive(queue, DUEQ_FOREVER, &message)) != DUEQ_CLOSED) {
        if (status == DUEQ_UNAVAILABLE || status == DUEQ_IN_DOUBT)
            continue; /* The server is away. Nothing is lost by asking again. */
        check(status);
        printf("%s\n", (const char *)message->body);
        fflush(stdout);
        dueq_ack(message);
        dueq_message_free(message);
    }
    signal(SIGINT, SIG_DFL);
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
