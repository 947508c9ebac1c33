/* Sends 8 MiB to a peer that closes midway, with SIGPIPE left fatal, and prints the status. */
#include "expect.h"
#include <signal.h>

int main(int argc, char **argv)
{
    static char body[DUEQ_MAX_BODY];

    signal(SIGPIPE, SIG_DFL);
    dueq_store *store = open_store(argc, argv);
    dueq_queue *queue = new_queue(store, NULL);
    puts(dueq_status_name(dueq_send(queue, body, sizeof body, NULL, 0)));
    EXPECT(signal(SIGPIPE, SIG_DFL) == SIG_DFL && has_counts(queue, 0, 0, 0, 0));
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
