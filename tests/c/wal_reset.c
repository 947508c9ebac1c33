/* Nothing is lost to SQLite's WAL-reset bug, whichever of its two parts dueq plays.
 *
 * One connection begins a checkpoint and finds that another has just finished one. While it pauses,
 * a commit starts the log afresh. It then records that commit as copied, though it never was. */
#include "checkpoint_pauses.h"
#include "expect.h"
#include <sqlite3.h>

/* A body that fills the log enough for a checkpoint. */
static char large[2100000];
static dueq_queue *queue;
static sqlite3 *own, *other;
static uint64_t sent;
static int races;

static void go_on(enum moment moment)
{
    (void)moment;
}

static void send(size_t length)
{
    OK(dueq_send(queue, large, length, NULL, 0));
    sent++;
}

static void write_and_checkpoint(void)
{
    EXPECT(!sqlite3_exec(other, "INSERT INTO own VALUES (1); PRAGMA wal_checkpoint", NULL, NULL, NULL));
}

static void dueq_starts_afresh(enum moment moment)
{
    if (moment != HEADER_READ)
        return;
    pause_checkpoint = go_on;
    send(20000);
    races++;
}

static void the_program_starts_afresh(enum moment moment)
{
    pause_checkpoint = go_on;
    if (moment == BEFORE) {
        write_and_checkpoint();
        pause_checkpoint = the_program_starts_afresh;
    } else if (moment == HEADER_READ) {
        /* This is to find the file locked. */
        sqlite3_exec(own, "INSERT INTO own VALUES (zeroblob(20000))", NULL, NULL, NULL);
        races++;
    }
}

static int is_not_ok(void *unused, int count, char **values, char **names)
{
    (void)unused, (void)count, (void)names;
    return strcmp(values[0], "ok");
}

static void expect_all_there(void)
{
    send(sizeof large);
    write_and_checkpoint();
    send(1);
    EXPECT(has_counts(queue, sent, 0, 0, 0));
    EXPECT(!sqlite3_exec(other, "PRAGMA integrity_check", is_not_ok, NULL, NULL));
}

int main(void)
{
    pause_checkpoint = go_on;
    queue = new_queue(open_store(2, (char *[]){"", "sqlite:shared.db"}), NULL);
    sqlite3_open("shared.db", &own);
    sqlite3_open("shared.db", &other);
    EXPECT(!sqlite3_exec(own, "CREATE TABLE own (filler)", NULL, NULL, NULL));
    sqlite3_wal_autocheckpoint(own, 0);

    send(200000);
    write_and_checkpoint();
    pause_checkpoint = dueq_starts_afresh;
    sqlite3_wal_checkpoint(own, NULL);
    EXPECT(races == 1);
    expect_all_there();

    pause_checkpoint = the_program_starts_afresh;
    send(sizeof large);
    EXPECT(races == 2);
    expect_all_there();
    return 0;
}
