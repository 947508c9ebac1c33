/* Two producers and two consumers on one ring. Closing it ends the consumers once it is drained. */
#include "check.h"
#include <pthread.h>

static dueq_ring *ring;

static void *produce(void *unused)
{
    for (int item = 1; item <= 100000; item++)
        check(dueq_ring_push(ring, &item, DUEQ_FOREVER));
    return unused;
}

static void *consume(void *sum)
{
    int item;
    while (check(dueq_ring_pop(ring, &item, DUEQ_FOREVER)) == DUEQ_OK)
        *(long long *)sum += item;
    return NULL;
}

int main(void)
{
    pthread_t producers[2], consumers[2];
    long long sums[2] = {0, 0};

    check(dueq_ring_new(1024, sizeof(int), 0, &ring));
    for (int i = 0; i < 2; i++) {
        pthread_create(&producers[i], NULL, produce, NULL);
        pthread_create(&consumers[i], NULL, consume, &sums[i]);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(producers[i], NULL);
    dueq_ring_close(ring);
    for (int i = 0; i < 2; i++)
        pthread_join(consumers[i], NULL);
    dueq_ring_free(ring);

    printf("sum %lld\n", sums[0] + sums[1]);
    return 0;
}
