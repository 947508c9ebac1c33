/* A host with its own enqueue, its own SQLite, a second Rust archive and a use for libm. */
#include "expect.h"
#include <math.h>
#include <sqlite3.h>

int other(void);

/* Stands in for the second archive when linking.sh leaves that out. */
int dueq_alone(void)
{
    return 7;
}

const char *enqueue(void)
{
    return "the host's own";
}

int main(void)
{
    dueq_store *store = open_store(2, (char *[]){"", "sqlite:host.db"});
    dueq_queue *queue = new_queue(store, NULL);

    OK(dueq_send(queue, "", 0, NULL, 0));
    EXPECT(has_counts(queue, 1, 0, 0, 0) && sqlite3_memory_used() > 0);
    EXPECT(strcmp(enqueue(), "the host's own") == 0 && other() == 7 && ceilf(1.5f) == 2);
    return 0;
}
