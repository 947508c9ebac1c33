/* SIGPIPE handlers and forks during a login by mock_driver.c, whose URL is the argument. */
#include "expect.h"
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

static char *url;
static atomic_int is_logging_in, may_finish;

void during_login(void)
{
    is_logging_in = 1;
    EVENTUALLY(may_finish);
}

static void *log_in(void *unused)
{
    dueq_store_options options = {.size = sizeof options, .timeout_ms = EVENTUALLY_MS};
    dueq_store *store;

    FAILS(dueq_store_open(url, &options, &store), DUEQ_UNAVAILABLE, "");
    return unused;
}

static void log_in_around(void (*meanwhile)(void))
{
    pthread_t thread;

    is_logging_in = may_finish = 0;
    pthread_create(&thread, NULL, log_in, NULL);
    EVENTUALLY(is_logging_in);
    meanwhile();
    may_finish = 1;
    pthread_join(thread, NULL);
}

static void first_handler(int number)
{
    (void)number;
}

static void second_handler(int number)
{
    _exit(number);
}

static int handler_is(void (*handler)(int))
{
    struct sigaction action;
    return sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler == handler;
}

static void see_the_drivers_handler(void)
{
    EXPECT(!handler_is(first_handler) && !handler_is(SIG_DFL));
}

static void change_the_handler(void)
{
    signal(SIGPIPE, second_handler);
}

/* The driver's thread is missing in the child, with whatever locks it held. */
static void fork_a_child(void)
{
    dueq_store *store;
    int status;

    if (fork() == 0) {
        EXPECT(handler_is(first_handler));
        FAILS(dueq_store_open(url, NULL, &store), DUEQ_FORKED, "ODBC driver");
        _exit(0);
    }
    EXPECT(wait(&status) > 0 && status == 0);
}

static void *finish_soon(void *unused)
{
    usleep(300000);
    may_finish = 1;
    return unused;
}

static void a_fork_waits_for_a_login_that_its_caller_left(void)
{
    dueq_store_options options = {.size = sizeof options, .timeout_ms = 100};
    dueq_store *store;
    pthread_t thread;
    int status;

    is_logging_in = may_finish = 0;
    FAILS(dueq_store_open(url, &options, &store), DUEQ_UNAVAILABLE, "in time");
    EVENTUALLY(is_logging_in);
    pthread_create(&thread, NULL, finish_soon, NULL);
    int64_t start_ms = monotonic_ms();
    if (fork() == 0)
        _exit(monotonic_ms() - start_ms < 1000 && dueq_store_open(url, NULL, &store) == DUEQ_FORKED);
    EXPECT(wait(&status) > 0 && status == 0);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    url = argv[1];
    signal(SIGPIPE, first_handler);
    log_in_around(see_the_drivers_handler);
    EXPECT(handler_is(first_handler));
    log_in_around(fork_a_child);
    EXPECT(handler_is(first_handler));
    log_in_around(change_the_handler);
    EXPECT(handler_is(second_handler));

    signal(SIGPIPE, SIG_DFL);
    log_in_around(see_the_drivers_handler);
    EXPECT(handler_is(SIG_DFL));
    a_fork_waits_for_a_login_that_its_caller_left();
    return 0;
}
