/* Nothing is lost to SQLite's WAL-reset bug, between two of dueq's connections or with one of the
 * program's. Linked with checkpoint_pauses.c. */
#include "expect.h"
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { SENDS = 2500 };
enum other { SENDS_TOO, CHECKPOINTS, WRITES };

extern atomic_int checkpoints_paused;
static struct { atomic_int paused, is_over; } *shared;

static void send_all(dueq_queue *queue, int sender, useconds_t gap_us)
{
    char key[32], body[200] = {0};

    for (int i = 0; i < SENDS; i++) {
        sprintf(key, "%d-%d", sender, i);
        OK(dueq_send(queue, body, sizeof body, key, 0));
        /* A gap lets a checkpoint finish, after which the log starts afresh. */
        usleep(i % 20 ? 0 : gap_us);
    }
}

static void repeat_own(const char *path, const char *statement, useconds_t gap_us)
{
    sqlite3 *own;

    sqlite3_open(path, &own);
    sqlite3_exec(own, "PRAGMA wal_autocheckpoint = 0", NULL, NULL, NULL);
    for (; !shared->is_over; usleep(gap_us))
        sqlite3_exec(own, statement, NULL, NULL, NULL);
}

static void run(const char *url, enum other other)
{
    dueq_store *store = open_store(2, (char *[]){"", (char *)url});
    dueq_queue *queue = new_queue(store, NULL);
    const char *path = strchr(url, ':') + 1;
    int senders = other == SENDS_TOO ? 2 : 1, status;

    shared->paused = shared->is_over = 0;
    for (int child = 0; child < 3; child++) {
        if (fork() != 0)
            continue;
        srand((unsigned)child + 1);
        if (child < senders)
            send_all(queue, child, other == CHECKPOINTS ? 30000 : 0), shared->is_over = 1;
        else if (other == CHECKPOINTS)
            repeat_own(path, "PRAGMA wal_checkpoint", 0);
        else if (other == WRITES && child == 1)
            repeat_own(path, "CREATE TABLE IF NOT EXISTS own (filler); INSERT INTO own VALUES (zeroblob(200))", 300);
        shared->paused += checkpoints_paused;
        _exit(0);
    }
    while (wait(&status) > 0) {
        shared->is_over |= status != 0;
        EXPECT(status == 0);
    }
    EXPECT(shared->paused > 0);
    EXPECT(has_counts(queue, (uint64_t)senders * SENDS, 0, 0, 0));
    dueq_queue_free(queue);
    dueq_store_free(store);
}

static int expect_ok(void *unused, int count, char **values, char **names)
{
    (void)unused, (void)count, (void)names;
    return strcmp(values[0], "ok");
}

int main(void)
{
    const char *urls[] = {"sqlite:sends.db", "sqlite:checkpoints.db", "sqlite:writes.db"};
    sqlite3 *db;

    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (enum other other = SENDS_TOO; other <= WRITES; other++) {
        run(urls[other], other);
        sqlite3_open(strchr(urls[other], ':') + 1, &db);
        EXPECT(sqlite3_exec(db, "PRAGMA integrity_check", expect_ok, NULL, NULL) == SQLITE_OK);
        sqlite3_close(db);
    }
    return 0;
}
