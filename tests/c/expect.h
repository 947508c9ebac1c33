/* Assertions for the C tests. */
#ifndef EXPECT_H
#define EXPECT_H

#include <dueq.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define EXPECT(condition) expect((condition) != 0, #condition, __FILE__, __LINE__)
#define EXPECT_STATUS(call, status) expect_status(call, status, "", #call, __FILE__, __LINE__)
#define OK(call) expect_status(call, DUEQ_OK, "", #call, __FILE__, __LINE__)
/* The call fails in this way, and dueq_last_error() has these words. */
#define FAILS(call, status, words) expect_status(call, status, words, #call, __FILE__, __LINE__)

/* Long enough for anything that is going to happen, even under Valgrind. */
enum { EVENTUALLY_MS = 60000 };

static inline void expect(int holds, const char *text, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
        exit(1);
    }
}

static inline void expect_status(int got, int status, const char *words, const char *call,
                                 const char *file, int line)
{
    if (got != status || !strstr(dueq_last_error(), words)) {
        fprintf(stderr, "%s:%d: %s\n  expected %s \"%s\"\n  got %s \"%s\"\n", file, line, call,
                dueq_status_name(status), words, dueq_status_name(got), dueq_last_error());
        exit(1);
    }
}

static inline int64_t monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#define EVENTUALLY(condition) \
    for (int64_t give_up_ms = monotonic_ms() + EVENTUALLY_MS; !(condition); usleep(2000)) \
        expect(monotonic_ms() < give_up_ms, "in the end " #condition, __FILE__, __LINE__)

/* Opens the store that the test's first argument names. */
static inline dueq_store *open_store(int argc, char **argv)
{
    dueq_store *store;
    EXPECT(argc >= 2);
    OK(dueq_store_open(argv[1], NULL, &store));
    return store;
}

/* A queue that no other test has used. */
static inline dueq_queue *new_queue(dueq_store *store, const dueq_queue_options *options)
{
    static int count;
    dueq_queue *queue;
    char name[64];

    snprintf(name, sizeof name, "c-%lld-%d-%d", (long long)time(NULL), getpid(), count++);
    OK(dueq_queue_open(store, name, options, &queue));
    return queue;
}

static inline int has_counts(dueq_queue *queue, uint64_t ready, uint64_t delayed, uint64_t leased,
                             uint64_t dead)
{
    dueq_stats stats = {.size = sizeof stats};
    OK(dueq_queue_stats(queue, &stats));
    return stats.ready == ready && stats.delayed == delayed && stats.leased == leased &&
           stats.dead == dead;
}

#endif
