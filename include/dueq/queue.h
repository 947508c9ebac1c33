/*
 * The classic array queue: Queue, enqueue and dequeue.
 *
 * Generated from src/ffi by `make headers`. These names have no prefix, so <dueq.h> leaves them out.
 *
 * The two calls are inline, so link with -ldueq. A program that declares them itself, without
 * this header, links with -ldueq_classic.
 *
 * A Queue holds 10 items. For another size, compile every file with -DDUEQ_QUEUE_SIZE=N.
 */

#ifndef DUEQ_QUEUE_H
#define DUEQ_QUEUE_H

#if defined(DUEQ_QUEUE_SIZE)
#if DUEQ_QUEUE_SIZE < 1 || DUEQ_QUEUE_SIZE > 1073741823
#error "DUEQ_QUEUE_SIZE must be from 1 to 1073741823"
#elif !defined(MAX_SIZE)
#define MAX_SIZE (DUEQ_QUEUE_SIZE)
#elif MAX_SIZE != (DUEQ_QUEUE_SIZE)
#error "MAX_SIZE is already defined and differs from DUEQ_QUEUE_SIZE"
#endif
#elif !defined(MAX_SIZE)
#define MAX_SIZE 10
#elif MAX_SIZE != 10
#error "MAX_SIZE is already defined and differs from 10: compile every file with -DDUEQ_QUEUE_SIZE=N"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A ring of MAX_SIZE ints. `Queue q = {0};` or `q.head = q.tail = 0;` is all the set-up, and there
 * is nothing to free. Any number of one process's threads may call at once.
 *
 * Between calls 0 <= head < MAX_SIZE and head <= tail <= head + MAX_SIZE. So head == tail means
 * empty, tail - head is the count and data[head] is the front. Other values make calls return -1. */
typedef struct Queue {
    int data[MAX_SIZE];
    int head;
    int tail;
} Queue;

/* enqueue() for a Queue whose MAX_SIZE is `size`, with the same results. */
int dueq_classic_enqueue(void *queue, int size, int value);

/* dequeue() for a Queue whose MAX_SIZE is `size`, with the same results. */
int dueq_classic_dequeue(void *queue, int size, int *value);

/* Adds `value` at the back. Returns 0, or -1 when the queue is full. Never waits for room. */
static __inline int enqueue(Queue *queue, int value)
{
    return dueq_classic_enqueue(queue, MAX_SIZE, value);
}

/* Moves the front item to `*value`. Returns 0, or -1 when the queue is empty, which leaves
 * `*value` alone. Never waits for an item. */
static __inline int dequeue(Queue *queue, int *value)
{
    return dueq_classic_dequeue(queue, MAX_SIZE, value);
}

#ifdef __cplusplus
}
#endif

#endif /* DUEQ_QUEUE_H */
