/* A program that declares the classic queue itself, and includes nothing of dueq's. */
typedef struct {
    int data[10];
    int head, tail;
} Queue;

int enqueue(Queue *queue, int value);
int dequeue(Queue *queue, int *value);

int main(void)
{
    static Queue queue;
    int count = 0, value = 0;

    while (enqueue(&queue, 100 + count) == 0)
        count++;
    return count != 10 || dequeue(&queue, &value) != 0 || value != 100 || queue.head != 1;
}
