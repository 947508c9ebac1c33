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

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    interrupt(use_the_classic_queue);
    interrupt(fork_too);
    return 0;
}
