/* A callback's thread is like one of the host's own, except that it takes no asynchronous signal.
 * The argument names the case. Each needs a process of its own, under `ulimit -s 65536`. */
#include "expect.h"
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

static void succeed(int number)
{
    (void)number;
    _exit(0);
}

static void crash(void)
{
    volatile int *volatile nowhere = NULL;
    *nowhere = 1;
    EXPECT(!"to get past a null pointer");
}

static void broken_pipe(void)
{
    int ends[2];

    EXPECT(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "", 1) == -1);
    EXPECT(!"to get past the host's SIGPIPE handler");
}

/* The child has the mask of the thread that started the workers, which blocks only SIGUSR1. */
static void child(void)
{
    sigset_t blocked;
    int status;
    pid_t pid = fork();

    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    EXPECT(pid >= 0 && sigismember(&blocked, SIGUSR1));
    if (pid == 0) {
        execlp("sleep", "sleep", "10", (char *)NULL);
        _exit(1);
    }
    EXPECT(sigismember(&blocked, SIGTERM));
    EXPECT(kill(pid, SIGTERM) == 0 && waitpid(pid, &status, 0) == pid);
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
}

static void large_frame(void)
{
    volatile char frame[12 << 20];

    /* From the top down, so that an overflow meets the guard page. */
    for (size_t left = sizeof frame; left > 0; left -= 1024)
        frame[left - 1] = 1;
}

static const struct {
    const char *name;
    void (*run)(void);
    int handled_signal;
} cases[] = {{"crash", crash, SIGSEGV},
             {"broken_pipe", broken_pipe, SIGPIPE},
             {"child", child, SIGUSR2},
             {"large_frame", large_frame, SIGUSR2}};

static size_t chosen;
static atomic_int has_run;

static int on_message(void *context, dueq_message *message, char *reason, size_t reason_size)
{
    (void)context, (void)message, (void)reason, (void)reason_size;
    cases[chosen].run();
    has_run = 1;
    return DUEQ_DONE;
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(2, (char *[]){"", "sqlite:test.db"});
    dueq_queue *queue = new_queue(store, NULL);
    dueq_workers *workers;
    sigset_t blocked;

    EXPECT(argc == 2);
    while (strcmp(cases[chosen].name, argv[1]) != 0)
        EXPECT(++chosen < sizeof cases / sizeof *cases);
    signal(cases[chosen].handled_signal, succeed);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);

    OK(dueq_send(queue, "", 0, NULL, 0));
    OK(dueq_queue_work(queue, on_message, NULL, NULL, &workers));
    EVENTUALLY(has_run);
    dueq_workers_free(workers);
    dueq_queue_free(queue);
    dueq_store_free(store);
    return 0;
}
