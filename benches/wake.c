/* Usage: wake URL    prints the median microseconds from a send until an idle receiver in another process has it.
 * It uses only calls that older builds have too. */
#include <dueq.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Each receiver has a queue of its own. The sends are spread evenly over a SQL server's 250 ms between polls. */
enum { RECEIVERS = 25, SPACING_US = 10000, IDLE_US = 1200000 };

static void ok(int status)
{
    if (status != DUEQ_OK) {
        fprintf(stderr, "wake: %s: %s\n", dueq_status_name(status), dueq_last_error());
        exit(1);
    }
}

static double now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void receive(dueq_queue *queue, int report)
{
    dueq_message *message;
    double sent_us, took_us;

    ok(dueq_receive(queue, 30000, &message));
    memcpy(&sent_us, message->body, sizeof sent_us);
    took_us = now_us() - sent_us;
    ok(dueq_ack(message));
    exit(write(report, &took_us, sizeof took_us) != sizeof took_us);
}

int main(int argc, char **argv)
{
    dueq_store_options options = {sizeof options, DUEQ_STORE_MIGRATE, 0, 0};
    dueq_queue *queues[RECEIVERS];
    double took_us[RECEIVERS];
    dueq_store *store;
    int reports[2];

    if (argc != 2 || pipe(reports) != 0)
        return 1;
    ok(dueq_store_open(argv[1], &options, &store));
    for (int i = 0; i < RECEIVERS; i++) {
        char name[16];
        snprintf(name, sizeof name, "wake-%d", i);
        ok(dueq_queue_open(store, name, NULL, &queues[i]));
        if (fork() == 0)
            receive(queues[i], reports[1]);
    }
    close(reports[1]);
    /* A random wait keeps the sends from falling at one point of the polls in every run. */
    usleep(IDLE_US + (unsigned long long)now_us() % 250000);
    for (int i = 0; i < RECEIVERS; i++) {
        double sent_us = now_us();
        ok(dueq_send(queues[i], &sent_us, sizeof sent_us, NULL, 0));
        usleep(SPACING_US);
    }
    for (int i = 0; i < RECEIVERS; i++)
        if (read(reports[0], &took_us[i], sizeof *took_us) != sizeof *took_us || wait(NULL) < 0)
            return 1;
    qsort(took_us, RECEIVERS, sizeof *took_us, by_size);
    printf("%f\n", took_us[RECEIVERS / 2]);
    return 0;
}
