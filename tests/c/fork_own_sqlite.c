/* A child refuses a file that the program's own SQLite connection had open across the fork. */
#include "expect.h"
#include <sqlite3.h>
#include <sys/wait.h>

static void expect_in_child(dueq_queue *queue, int expected)
{
    int status;

    if (fork() == 0) {
        EXPECT_STATUS(dueq_send(queue, "", 0, NULL, 0), expected);
        _exit(0);
    }
    EXPECT(wait(&status) > 0 && status == 0);
}

int main(void)
{
    dueq_store *store = open_store(2, (char *[]){"", "sqlite:shared.db"});
    dueq_queue *queue = new_queue(store, NULL);
    sqlite3 *own;

    sqlite3_open("shared.db", &own);
    EXPECT(sqlite3_exec(own, "CREATE TABLE orders (id)", NULL, NULL, NULL) == SQLITE_OK);
    expect_in_child(queue, DUEQ_FORKED);
    OK(dueq_send(queue, "", 0, NULL, 0));
    sqlite3_close(own);
    expect_in_child(queue, DUEQ_OK);
    EXPECT(has_counts(queue, 2, 0, 0, 0));
    return 0;
}
