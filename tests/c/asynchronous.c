/* Asynchronous calls, and workers on many queues. The store must keep counters. */
#include "expect.h"
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/wait.h>

static int is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms) == 1;
}

static dueq_completion take(dueq_async *async, void *tag, int status)
{
    dueq_completion done = {.size = sizeof done};

    OK(dueq_async_next(async, EVENTUALLY_MS, &done));
    EXPECT(done.tag == tag && done.status == status);
    return done;
}

static void each_call_has_its_completion(dueq_store *store)
{
    dueq_sequence_options one_number = {.size = sizeof one_number, .last = 1};
    dueq_send_options urgent = {.size = sizeof urgent, .priority = 2};
    char body[] = "body", tags[8], name[DUEQ_SEQUENCE_KEY_SIZE];
    dueq_queue *queue = new_queue(store, NULL);
    dueq_sequence *sequence;
    dueq_message *message;
    dueq_completion done;
    dueq_orders *orders;
    dueq_async *async;
    int fd;

    OK(dueq_async_new(store, 0, &async));
    OK(dueq_async_fd(async, &fd));
    EXPECT(!is_readable(fd, 20) && fcntl(fd, F_GETFD) == FD_CLOEXEC);
    OK(dueq_async_send(async, queue, &(dueq_outgoing){body, 4, "key", 3600000, 0}, &urgent, tags));
    body[0] = 'X';
    OK(dueq_async_reschedule(async, queue, "key", 0, DUEQ_ONLY_LATER, tags + 1));
    OK(dueq_async_cancel(async, queue, "other", tags + 2));
    EXPECT(is_readable(fd, EVENTUALLY_MS));
    take(async, tags, DUEQ_OK);
    take(async, tags + 1, DUEQ_OK);
    done = take(async, tags + 2, DUEQ_NOT_FOUND);
    EXPECT(!*done.order_id && !done.number && !*done.key && !is_readable(fd, 20) && has_counts(queue, 0, 1, 0, 0));
    OK(dueq_async_reschedule_at(async, queue, "key", 1000, 0, NULL));
    take(async, NULL, DUEQ_OK);
    OK(dueq_receive(queue, 0, &message));
    EXPECT(strcmp(message->body, "body") == 0 && message->priority == 2 && message->due_unix_ms == 1000);
    dueq_message_free(message);

    OK(dueq_orders_open(store, NULL, &orders));
    OK(dueq_async_order(async, orders, "1", "110100", "0001", tags + 3));
    dueq_orders_free(orders);
    done = take(async, tags + 3, DUEQ_OK);
    EXPECT(strlen(done.order_id) == 23 && strncmp(done.order_id, "11101000001", 11) == 0);

    snprintf(name, sizeof name, "async-%d", getpid());
    OK(dueq_sequence_open(store, name, &one_number, &sequence));
    for (int i = 0; i < 4; i++)
        OK(dueq_async_sequence(async, sequence, tags + 4));
    done = take(async, tags + 4, DUEQ_OK);
    EXPECT(done.number == 1 && strcmp(done.key, name) == 0);
    take(async, tags + 4, DUEQ_EXHAUSTED);
    EXPECT(strstr(dueq_last_error(), "are used"));
    dueq_sequence_free(sequence);
    dueq_queue_free(queue);
    FAILS(dueq_async_free(async), DUEQ_EXHAUSTED, "2 of the calls");
}

static void a_child_makes_its_own_and_repeats_no_call(dueq_store *store)
{
    dueq_queue *queue = new_queue(store, NULL);
    dueq_outgoing message = {"", 0, NULL, 0, 0};
    dueq_completion done = {.size = sizeof done};
    dueq_async *async;
    int fd, status;

    OK(dueq_async_new(store, 0, &async));
    for (int i = 0; i < 600; i++)
        OK(dueq_async_send(async, queue, &message, NULL, NULL));
    if (fork() == 0) {
        FAILS(dueq_async_send(async, queue, &message, NULL, NULL), DUEQ_FORKED, "parent");
        FAILS(dueq_async_next(async, 0, &done), DUEQ_FORKED, "parent");
        FAILS(dueq_async_fd(async, &fd), DUEQ_FORKED, "parent");
        FAILS(dueq_async_stop(async, 0), DUEQ_FORKED, "parent");
        FAILS(dueq_async_free(async), DUEQ_FORKED, "parent");
        OK(dueq_async_new(store, 0, &async));
        OK(dueq_async_send(async, queue, &message, NULL, NULL));
        /* An ODBC driver that was at work during the fork cannot be used. */
        status = dueq_async_free(async);
        EXPECT(status == DUEQ_OK || status == DUEQ_FORKED);
        /* An exec keeps Valgrind from reporting the parent's threads as leaks. */
        execlp("sh", "sh", "-c", status == DUEQ_OK ? "exit 10" : "exit 11", (char *)NULL);
    }
    EXPECT(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) >= 10);
    OK(dueq_async_stop(async, DUEQ_FOREVER));
    for (int i = 0; i < 600; i++)
        take(async, NULL, DUEQ_OK);
    OK(dueq_async_fd(async, &fd));
    EXPECT(is_readable(fd, EVENTUALLY_MS));
    EXPECT_STATUS(dueq_async_next(async, DUEQ_FOREVER, &done), DUEQ_CLOSED);
    OK(dueq_async_free(async));
    EXPECT(has_counts(queue, WEXITSTATUS(status) == 10 ? 601 : 600, 0, 0, 0));
    dueq_queue_free(queue);
}

/* Those of connections come and go, and are left out. */
static int threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    for (struct dirent *task; (task = readdir(tasks));) {
        char path[300], name[32] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = *task->d_name == '.' ? NULL : fopen(path, "r");
        if (file) {
            count += fgets(name, sizeof name, file) && strncmp(name, "dueq-store", 10) && strncmp(name, "dueq-notices", 12);
            fclose(file);
        }
    }
    closedir(tasks);
    return count;
}

static int count_message(void *served, dueq_message *message, char *reason, size_t reason_size)
{
    (void)message, (void)reason, (void)reason_size;
    ++*(atomic_int *)served;
    return DUEQ_DONE;
}

static void queues_share_threads(dueq_store *store)
{
    enum { QUEUES = 200, SETS = 5 };
    dueq_workers_options options = {.size = sizeof options, .threads = 3};
    dueq_workers *together, *apart[SETS];
    dueq_queue *queues[QUEUES];
    atomic_int served = 0;

    for (int i = 0; i < QUEUES; i++)
        queues[i] = new_queue(store, NULL);
    OK(dueq_queues_work(queues + SETS, QUEUES - SETS, count_message, &served, &options, &together));
    for (int i = 0; i < SETS; i++)
        OK(dueq_queue_work(queues[i], count_message, &served, NULL, &apart[i]));
    for (int i = 0; i < QUEUES; i += 20)
        OK(dueq_send(queues[i], "", 0, NULL, 0));
    EVENTUALLY(served == QUEUES / 20);
    /* This one, the workers, their watcher, and one for all the leases. */
    EVENTUALLY(threads() == 1 + 3 + SETS + 1 + 1);
    for (int i = 0; i < QUEUES; i++)
        dueq_queue_free(queues[i]);
    dueq_workers_free(together);
    for (int i = 0; i < SETS; i++)
        dueq_workers_free(apart[i]);
    EVENTUALLY(threads() == 1);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    each_call_has_its_completion(store);
    a_child_makes_its_own_and_repeats_no_call(store);
    queues_share_threads(store);
    dueq_store_free(store);
    return 0;
}
