/* The classic array queue: no set-up call, safe between threads, and it wraps round. */
#include <dueq/queue.h>
#include <stdio.h>

int main(void)
{
    Queue queue = {0};
    int next = 0, value;

    while (enqueue(&queue, next) == 0)
        next++;
    printf("full after %d\n", next);

    /* Each dequeue makes room again. */
    while (next < 13 && dequeue(&queue, &value) == 0) {
        printf("%d ", value);
        enqueue(&queue, next++);
    }
    while (dequeue(&queue, &value) == 0)
        printf(queue.head == queue.tail ? "%d\n" : "%d ", value);
    return 0;
}
