/* A host that handles signals, and whose handlers and locale are its own. */
#include "expect.h"
#include <locale.h>
#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t alarms, alarms_until_sigterm;
static dueq_queue *queue;
static dueq_ring *ring;
static dueq_delay *delay;

static void on_signal(int number)
{
    if (number == SIGTERM) {
        dueq_queue_close(queue);
        dueq_ring_close(ring);
        dueq_delay_close(delay);
        return;
    }
    alarms++;
    if (alarms_until_sigterm > 0 && --alarms_until_sigterm == 0)
        raise(SIGTERM);
}

#define LASTS(milliseconds, call) \
    (start_ms = monotonic_ms(), EXPECT_STATUS(call, DUEQ_EMPTY), EXPECT(monotonic_ms() - start_ms >= milliseconds))

int main(int argc, char **argv)
{
    /* No SA_RESTART, so every system call of this thread can be interrupted. */
    struct sigaction action = {.sa_handler = on_signal};
    static char body[1 << 20];
    dueq_message *message;
    int64_t start_ms;

    setenv("LC_ALL", "C.UTF-8", 1);
    signal(SIGPIPE, SIG_DFL);
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);

    dueq_store *store = open_store(argc, argv);
    queue = new_queue(store, NULL);
    OK(dueq_ring_new(1, 1, 0, &ring));
    OK(dueq_delay_new(1, &delay));
    for (int count = 0; count < 100; count++) {
        OK(dueq_send(queue, body, count % 25 ? 10 : sizeof body, NULL, count % 3));
        OK(dueq_receive(queue, EVENTUALLY_MS, &message));
        OK(dueq_ack(message));
        dueq_message_free(message);
    }
    LASTS(100, dueq_receive(queue, 100, &message));
    LASTS(100, dueq_ring_pop(ring, body, 100));
    LASTS(100, dueq_delay_take(delay, body, 100));
    EXPECT(alarms > 0);

    alarms_until_sigterm = 20;
    EXPECT_STATUS(dueq_receive(queue, DUEQ_FOREVER, &message), DUEQ_CLOSED);
    EXPECT_STATUS(dueq_ring_pop(ring, body, DUEQ_FOREVER), DUEQ_CLOSED);
    EXPECT_STATUS(dueq_delay_take(delay, body, DUEQ_FOREVER), DUEQ_CLOSED);

    dueq_ring_free(ring);
    dueq_delay_free(delay);
    dueq_queue_free(queue);
    dueq_store_free(store);
    EXPECT(signal(SIGPIPE, SIG_DFL) == SIG_DFL && strcmp(setlocale(LC_ALL, NULL), "C") == 0);
    return 0;
}
