/* libdueq_classic: enqueue and dequeue as real symbols, for programs that keep their own prototypes.
 * They are not in libdueq, where they would take the place of a host's functions of the same names. */

/* The header's inline functions get other names, which leaves these two free. */
#define enqueue inline_enqueue
#define dequeue inline_dequeue
#include <dueq/queue.h>
#undef enqueue
#undef dequeue

int enqueue(Queue *queue, int value)
{
    return inline_enqueue(queue, value);
}

int dequeue(Queue *queue, int *value)
{
    return inline_dequeue(queue, value);
}
