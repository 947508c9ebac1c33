/* fork() while a call waits for a silent server, with a healthy SQLite store in the same process. */
#include "proxy.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>

/* A fork that waited for the silent call would take all of its timeout. */
enum { TIMEOUT_MS = 40000, STALLED_MS = TIMEOUT_MS / 4 };

static dueq_queue *remote, *local;
static atomic_int is_calling, stop;

static void *call_the_server(void *unused)
{
    is_calling = 1;
    int status = dueq_send(remote, "", 0, NULL, 0);
    EXPECT(status == DUEQ_OK || status == DUEQ_IN_DOUBT);
    return unused;
}

static void *keep_using_sqlite(void *unused)
{
    for (; !stop; usleep(5000)) {
        int64_t start_ms = monotonic_ms();
        OK(dueq_send(local, "", 0, NULL, 0));
        EXPECT(monotonic_ms() - start_ms < STALLED_MS);
    }
    return unused;
}

/* The child gets this status from the server's store once the network is mended. */
static void fork_a_child(int expected, int needs_mending)
{
    int64_t start_ms = monotonic_ms();
    int status;

    if (fork() == 0) {
        EXPECT(monotonic_ms() - start_ms < STALLED_MS);
        OK(dueq_send(local, "", 0, NULL, 0));
        if (needs_mending)
            tell_proxy("mend");
        EXPECT_STATUS(dueq_send(remote, "", 0, NULL, 0), expected);
        dueq_queue_free(remote);
        _exit(0);
    }
    EXPECT(wait(&status) > 0 && status == 0);
}

int main(int argc, char **argv)
{
    dueq_store_options options = {.size = sizeof options, .timeout_ms = TIMEOUT_MS};
    dueq_store *server, *file;
    pthread_t caller, user;

    EXPECT(argc == 2);
    OK(dueq_store_open(argv[1], &options, &server));
    OK(dueq_store_open("sqlite:beside.db", &options, &file));
    remote = new_queue(server, NULL);
    local = new_queue(file, NULL);
    /* The child's handle is then the last one, and freeing it must not hang either. */
    dueq_store_free(server);
    pthread_create(&user, NULL, keep_using_sqlite, NULL);

    tell_proxy("silence");
    pthread_create(&caller, NULL, call_the_server, NULL);
    EVENTUALLY(is_calling);
    usleep(500000);
    fork_a_child(strncmp(argv[1], "odbc:", 5) == 0 ? DUEQ_FORKED : DUEQ_OK, 1);
    pthread_join(caller, NULL);

    /* The parent is unharmed, and so is its next child. */
    OK(dueq_send(remote, "", 0, NULL, 0));
    fork_a_child(DUEQ_OK, 0);
    stop = 1;
    pthread_join(user, NULL);
    return 0;
}
