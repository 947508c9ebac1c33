/* Two producers on a DUEQ_RING_SPSC ring garble its items, but no call reaches outside the ring.
 * Valgrind watches the ring's bounds. A page fault stops one producer in the middle of its copy. */
#include "expect.h"
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>

enum { CAPACITY = 8, ITEM = 64, MANY = 10 * CAPACITY };

static dueq_ring *ring;
static sem_t has_stopped, may_go_on;

static void on_fault(int number)
{
    (void)number;
    sem_post(&has_stopped);
    sem_wait(&may_go_on);
}

static void *push(void *item)
{
    OK(dueq_ring_push(ring, item, 0));
    return NULL;
}

int main(void)
{
    static char items[MANY][ITEM];
    void *page = mmap(NULL, ITEM, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_t producer;
    size_t pushed, popped;

    OK(dueq_ring_new(CAPACITY, ITEM, DUEQ_RING_SPSC, &ring));
    sem_init(&has_stopped, 0, 0);
    sem_init(&may_go_on, 0, 0);
    signal(SIGSEGV, on_fault);
    EXPECT(mprotect(page, ITEM, PROT_NONE) == 0);
    pthread_create(&producer, NULL, push, page);
    sem_wait(&has_stopped);
    signal(SIGSEGV, SIG_DFL);

    /* The first producer will set the ring's count back by all of these. */
    for (int count = 0; count < 2 * MANY; count++) {
        push(items);
        OK(dueq_ring_pop(ring, items, 0));
    }
    EXPECT(mprotect(page, ITEM, PROT_READ) == 0);
    sem_post(&may_go_on);
    pthread_join(producer, NULL);

    OK(dueq_ring_push_many(ring, items, MANY, 0, &pushed));
    OK(dueq_ring_pop_many(ring, items, MANY, 0, &popped));
    EXPECT(pushed <= CAPACITY && popped <= CAPACITY);
    dueq_ring_free(ring);
    return 0;
}
