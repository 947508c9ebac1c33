/* Nothing is lost to SQLite's WAL-reset bug, between two of dueq's connections or with one of the
 * program's. Linked with checkpoint_pauses.c. */
#include "expect.h"
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

/* A body that fills the log enough for a checkpoint. */
enum { LARGE = 2100000 };

struct race {
    const char *url;
    int senders, sends, body_len;
    /* A gap after every few sends lets a checkpoint finish, after which the log starts afresh. */
    useconds_t gap_us;
    /* What the program's own connection repeats, if it has one. */
    const char *own;
};

static const struct race races[] = {
    {"sqlite:both.db", 2, 2500, 200, 0, NULL},
    {"sqlite:it_checkpoints.db", 1, 500, 200, 30000, "PRAGMA wal_checkpoint"},
    {"sqlite:it_starts_afresh.db", 1, 60, LARGE, 0,
     "CREATE TABLE IF NOT EXISTS own (filler); INSERT INTO own VALUES (1); PRAGMA wal_checkpoint"},
};

extern atomic_int checkpoints_paused;
static struct { atomic_int paused, is_over; } *shared;

static void send_all(dueq_queue *queue, const struct race *race)
{
    static char body[LARGE];
    char key[32];

    for (int i = 0; i < race->sends; i++) {
        sprintf(key, "%d-%d", getpid(), i);
        OK(dueq_send(queue, body, (size_t)race->body_len, key, 0));
        usleep(i % 5 ? 0 : race->gap_us);
    }
}

static sqlite3 *open_own(const struct race *race)
{
    sqlite3 *own;

    sqlite3_open(strchr(race->url, ':') + 1, &own);
    sqlite3_wal_autocheckpoint(own, 0);
    return own;
}

static int is_not_ok(void *unused, int count, char **values, char **names)
{
    (void)unused, (void)count, (void)names;
    return strcmp(values[0], "ok");
}

static void run(const struct race *race)
{
    dueq_store *store = open_store(2, (char *[]){"", (char *)race->url});
    dueq_queue *queue = new_queue(store, NULL);
    int status;

    shared->paused = shared->is_over = 0;
    for (int child = 0; child < race->senders + (race->own != NULL); child++) {
        if (fork() != 0)
            continue;
        srand((unsigned)child + 1);
        if (child < race->senders)
            send_all(queue, race);
        else
            for (sqlite3 *own = open_own(race); !shared->is_over; usleep(200))
                sqlite3_exec(own, race->own, NULL, NULL, NULL);
        shared->paused += checkpoints_paused;
        _exit(0);
    }
    while (wait(&status) > 0) {
        shared->is_over = 1;
        EXPECT(status == 0);
    }
    EXPECT(shared->paused > 0);
    EXPECT(has_counts(queue, (uint64_t)(race->senders * race->sends), 0, 0, 0));
    dueq_queue_free(queue);
    dueq_store_free(store);

    sqlite3 *own = open_own(race);
    EXPECT(sqlite3_exec(own, "PRAGMA integrity_check", is_not_ok, NULL, NULL) == SQLITE_OK);
    sqlite3_close(own);
}

int main(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < sizeof races / sizeof *races; i++)
        run(&races[i]);
    return 0;
}
