/* A signal handler forks while its thread is in a call. A deadlock shows as a timeout. */
#include "expect.h"
#include <dueq/queue.h>
#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

enum { FORKS = 300 };

static Queue classic;
static volatile sig_atomic_t forks, failures;

static void expect_success_of(pid_t child)
{
    int status;
    failures += child < 0 || waitpid(child, &status, 0) != child || status != 0;
}

/* The parent's queue holds 7 or nothing, even in the middle of a call. */
static int finds_the_queue_whole(void)
{
    int value = 7;
    dequeue(&classic, &value);
    return value == 7 && enqueue(&classic, 8) == 0 && dequeue(&classic, &value) == 0 && value == 8;
}

static void set_alarm(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 100 + forks % 50 * 10}}, NULL);
}

static void on_alarm(int number)
{
    int saved_errno = errno;
    pid_t child = fork();

    (void)number;
    if (child == 0)
        _exit(!finds_the_queue_whole());
    expect_success_of(child);
    if (++forks < FORKS)
        set_alarm();
    errno = saved_errno;
}

static void interrupt(void (*call)(void))
{
    forks = 0;
    set_alarm();
    while (forks < FORKS)
        call();
    EXPECT(failures == 0);
}

static void use_the_classic_queue(void)
{
    int value;
    EXPECT(enqueue(&classic, 7) == 0 && dequeue(&classic, &value) == 0 && value == 7);
}

/* A server that replaces its children from its SIGCHLD handler forks inside its own forks. */
static void fork_too(void)
{
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    expect_success_of(child);
}

static dueq_queue *queue;
static volatile sig_atomic_t mallocs_until_signal, is_in_malloc;

void *__libc_malloc(size_t size);
void __libc_free(void *block);

/* These stand for an allocator that a signal interrupts, and that must not be entered again. */
void *malloc(size_t size)
{
    failures += is_in_malloc;
    if (mallocs_until_signal > 0 && --mallocs_until_signal == 0) {
        is_in_malloc = 1;
        raise(SIGUSR1);
        is_in_malloc = 0;
    }
    return __libc_malloc(size);
}

void free(void *block)
{
    failures += is_in_malloc;
    __libc_free(block);
}

static void fork_a_sender(int number)
{
    pid_t child = fork();

    (void)number;
    if (child == 0) {
        is_in_malloc = 0;
        _exit(dueq_send(queue, "", 0, NULL, 0) != DUEQ_FORKED);
    }
    expect_success_of(child);
}

static void interrupt_each_allocation_of_a_send(void)
{
    int count = 0;

    signal(SIGUSR1, fork_a_sender);
    do {
        mallocs_until_signal = ++count;
        OK(dueq_send(queue, "body", 4, NULL, 3600000));
        EXPECT(failures == 0);
    } while (mallocs_until_signal == 0);
    mallocs_until_signal = 0;
    EXPECT(count > 1 && has_counts(queue, 0, (uint64_t)count, 0, 0));
}

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    interrupt(use_the_classic_queue);
    interrupt(fork_too);
    queue = new_queue(open_store(2, (char *[]){"", "sqlite:test.db"}), NULL);
    interrupt_each_allocation_of_a_send();
    return 0;
}
