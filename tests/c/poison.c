/* One message of many crashes whichever process handles it, and a supervisor restarts that. */
#include "expect.h"
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { MESSAGES = 100, POISON = 40, LEASE_MS = 1500 };

/* How often each message was handled to the end, in any process. */
static atomic_int *handled;

static int handle(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    int number = atoi(message->body);

    (void)context, (void)reason, (void)reason_size;
    usleep(5000);
    if (number == POISON)
        kill(getpid(), SIGKILL);
    handled[number]++;
    return DUEQ_DONE;
}

static int is_drained(dueq_queue *queue)
{
    dueq_stats stats = {.size = sizeof stats};

    OK(dueq_queue_stats(queue, &stats));
    return stats.ready + stats.delayed + stats.leased == 0;
}

static void run_feed(dueq_queue *queue)
{
    struct pollfd ready = {.events = POLLIN};
    dueq_message *message;
    dueq_feed *feed;

    OK(dueq_feed_new(queue, DUEQ_MAX_BATCH, &feed));
    OK(dueq_feed_fd(feed, &ready.fd));
    while (poll(&ready, 1, 50) == 1 || !is_drained(queue)) {
        while (dueq_feed_next(feed, &message) == DUEQ_OK) {
            OK(dueq_feed_end(feed, message, handle(NULL, message, NULL, 0), NULL));
            dueq_message_free(message);
        }
    }
    dueq_feed_free(feed);
}

static void run_workers(dueq_queue *queue)
{
    dueq_workers_options options = {.size = sizeof options, .threads = 4};
    dueq_workers *workers;

    OK(dueq_queue_work(queue, handle, NULL, &options, &workers));
    while (!is_drained(queue))
        usleep(50000);
    dueq_workers_free(workers);
}

/* Restarts the consumer until it ends by itself, and returns the number of crashes. */
static uint32_t supervise(dueq_queue *queue, void (*consume)(dueq_queue *))
{
    for (uint32_t crashes = 0;; crashes++) {
        pid_t child = fork();
        int status;

        if (child == 0) {
            alarm(EVENTUALLY_MS / 1000);
            consume(queue);
            /* The parent's handles are not this process's to free, so a leak check must not run. */
            execlp("true", "true", (char *)NULL);
            _exit(1);
        }
        EXPECT(waitpid(child, &status, 0) == child && crashes < 20);
        if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL) {
            EXPECT(status == 0);
            return crashes;
        }
    }
}

static void only_the_poison_dies(dueq_store *store, void (*consume)(dueq_queue *), uint32_t max_attempts)
{
    dueq_queue_options options = {.size = sizeof options, .lease_ms = LEASE_MS, .max_attempts = max_attempts};
    dueq_queue *queue = new_queue(store, &options);
    dueq_entry *dead;
    uint32_t crashes;

    for (int number = 0; number < MESSAGES; number++) {
        char text[16];

        handled[number] = 0;
        snprintf(text, sizeof text, "%d", number);
        OK(dueq_send(queue, text, strlen(text), number == POISON ? "poison" : NULL, 0));
    }
    crashes = supervise(queue, consume);

    EXPECT(has_counts(queue, 0, 0, 0, 1));
    for (int number = 0; number < MESSAGES; number++)
        EXPECT((handled[number] > 0) == (number != POISON));
    OK(dueq_queue_find(queue, "poison", 0, &dead));
    EXPECT(dead->reason && strstr(dead->reason, "lapsed"));
    /* The first crash is never fatal, since it does not show which message caused it. */
    EXPECT(dead->attempts == (max_attempts > 2 ? max_attempts : 2) && crashes <= dead->attempts);
    dueq_entry_free(dead);
    dueq_queue_free(queue);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    handled = mmap(NULL, MESSAGES * sizeof *handled, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(handled != MAP_FAILED);
    for (uint32_t max_attempts = 1; max_attempts <= 3; max_attempts += 2) {
        only_the_poison_dies(store, run_feed, max_attempts);
        only_the_poison_dies(store, run_workers, max_attempts);
    }
    dueq_store_free(store);
    return 0;
}
