#include "bench.h"

#include <dueq/queue.h>
#include <pthread.h>

#include <atomic>

namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// The same array behind a mutex, as functions in another file would be.
[[gnu::noipa]] int locked_enqueue(Queue *queue, int value)
{
    pthread_mutex_lock(&mutex);
    bool fits = queue->tail - queue->head < MAX_SIZE;
    if (fits)
        queue->data[queue->tail++ % MAX_SIZE] = value;
    pthread_mutex_unlock(&mutex);
    return fits ? 0 : -1;
}

[[gnu::noipa]] int locked_dequeue(Queue *queue, int *value)
{
    pthread_mutex_lock(&mutex);
    bool found = queue->head != queue->tail;
    if (found)
        *value = queue->data[queue->head++];
    if (queue->head == MAX_SIZE)
        queue->head = 0, queue->tail -= MAX_SIZE;
    pthread_mutex_unlock(&mutex);
    return found ? 0 : -1;
}

// Nanoseconds for an enqueue and a dequeue.
template <auto ENQUEUE, auto DEQUEUE> Sample pairs(int threads)
{
    constexpr int PAIRS = 4000000;
    Queue queue = {};
    std::atomic<int64_t> balance{0};
    auto start = Clock::now();
    in_threads(threads, [&](int) {
        int64_t sum = 0;
        for (int i = 0, value = 0; i < PAIRS / threads; i++, sum += i - 1 - value)
            require(ENQUEUE(&queue, i) == 0 && DEQUEUE(&queue, &value) == 0, "a classic queue was full or empty");
        balance += sum;
    });
    require(balance == 0, "a classic queue lost a value");
    return {seconds_since(start) * 1e9 / PAIRS};
}

} // namespace

void bench_classic()
{
    for (int n : {1, 4})
        compare({n == 1 ? "Classic Queue, 1 thread" : "Classic Queue, 4 threads", "ns", false, 1},
                {{"dueq", [=] { return pairs<enqueue, dequeue>(n); }},
                 {"pthread mutex", [=] { return pairs<locked_enqueue, locked_dequeue>(n); }}});
}
