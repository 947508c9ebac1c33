// Each queue behind the same calls. A queue that cannot block is polled: a short spin, then yields.
#pragma once

#include "bench.h"

#include <apr_queue.h>
#include <atomic_queue/atomic_queue.h>
#include <boost/lockfree/queue.hpp>
#include <boost/lockfree/spsc_queue.hpp>
#include <concurrentqueue/concurrentqueue.h>
#include <readerwriterqueue/readerwriterqueue.h>
#include <tbb/concurrent_queue.h>

#include <atomic>
#include <thread>

constexpr size_t CAPACITY = 4096;

// Items are never 0. Every pop returns how many it took, and 0 once finish() has been called and
// nothing is left. Only the queues with batch calls are given counts above 1.
using Item = uint64_t;

// ck_ring's header is C only, so ck_ring.c compiles its loops.
extern "C" {
struct ck_peer *ck_peer_new(unsigned capacity);
void ck_peer_free(ck_peer *);
bool ck_peer_push_mpmc(ck_peer *, Item);
bool ck_peer_pop_mpmc(ck_peer *, Item *);
bool ck_peer_push_spsc(ck_peer *, Item);
bool ck_peer_pop_spsc(ck_peer *, Item *);
}

template <uint32_t FLAGS> struct Dueq {
    dueq_ring *ring;
    Dueq() { ok(dueq_ring_new(CAPACITY, sizeof(Item), FLAGS, &ring)); }
    ~Dueq() { dueq_ring_free(ring); }
    void finish(int) { dueq_ring_close(ring); }

    size_t push(const Item *items, size_t count)
    {
        ok(count == 1 ? dueq_ring_push(ring, items, DUEQ_FOREVER) : dueq_ring_push_many(ring, items, count, DUEQ_FOREVER, &count));
        return count;
    }

    size_t pop(Item *items, size_t max)
    {
        int status = max == 1 ? dueq_ring_pop(ring, items, DUEQ_FOREVER) : dueq_ring_pop_many(ring, items, max, DUEQ_FOREVER, &max);
        return status == DUEQ_OK ? max : 0;
    }
};

template <class Queue, unsigned SPINS = 64> struct Polled {
    Queue queue;
    alignas(128) std::atomic<bool> finished{false};
    void finish(int) { finished = true; }

    static void wait(unsigned &tries) { tries++ < SPINS ? atomic_queue::spin_loop_pause() : std::this_thread::yield(); }

    size_t push(const Item *items, size_t count)
    {
        for (unsigned tries = 0;; wait(tries))
            if (size_t pushed = queue.try_push(items, count))
                return pushed;
    }

    size_t pop(Item *items, size_t max)
    {
        for (unsigned tries = 0;; wait(tries)) {
            if (size_t popped = queue.try_pop(items, max))
                return popped;
            if (finished)
                return queue.try_pop(items, max);
        }
    }
};

struct Moodycamel {
    // By default one producer can hold only 1,024 items without allocating.
    struct Traits : moodycamel::ConcurrentQueueDefaultTraits {
        static const size_t IMPLICIT_INITIAL_INDEX_SIZE = 256;
    };
    moodycamel::ConcurrentQueue<Item, Traits> queue{CAPACITY};
    size_t try_push(const Item *items, size_t count) { return count * (count == 1 ? queue.try_enqueue(*items) : queue.try_enqueue_bulk(items, count)); }
    size_t try_pop(Item *items, size_t max) { return max == 1 ? queue.try_dequeue(*items) : queue.try_dequeue_bulk(items, max); }
};

struct ReaderWriter {
    moodycamel::ReaderWriterQueue<Item> queue{CAPACITY};
    size_t try_push(const Item *item, size_t) { return queue.try_enqueue(*item); }
    size_t try_pop(Item *item, size_t) { return queue.try_dequeue(*item); }
};

template <bool SPSC> struct AtomicQueue {
    atomic_queue::AtomicQueue<Item, CAPACITY, 0, true, true, false, SPSC> queue;
    size_t try_push(const Item *item, size_t) { return queue.try_push(*item); }
    size_t try_pop(Item *item, size_t) { return queue.try_pop(*item); }
};

template <template <class, class...> class Queue> struct Boost {
    Queue<Item, boost::lockfree::capacity<CAPACITY>> queue;
    size_t try_push(const Item *item, size_t) { return queue.push(*item); }
    size_t try_pop(Item *item, size_t) { return queue.pop(*item); }
};

template <bool SPSC> struct Ck {
    ck_peer *ring = ck_peer_new(CAPACITY);
    ~Ck() { ck_peer_free(ring); }
    size_t try_push(const Item *item, size_t) { return SPSC ? ck_peer_push_spsc(ring, *item) : ck_peer_push_mpmc(ring, *item); }
    size_t try_pop(Item *item, size_t) { return SPSC ? ck_peer_pop_spsc(ring, item) : ck_peer_pop_mpmc(ring, item); }
};

// These two block by themselves. A 0 for each consumer ends them.
template <class Queue> struct Blocking {
    Queue queue;
    size_t push(const Item *item, size_t) { return queue.push(*item), 1; }
    size_t pop(Item *item, size_t) { return queue.pop(*item), *item != 0; }

    void finish(int consumers)
    {
        while (consumers--)
            queue.push(0);
    }
};

struct Tbb : tbb::concurrent_bounded_queue<Item> {
    Tbb() { set_capacity(CAPACITY); }
};

struct Apr {
    apr_pool_t *pool;
    apr_queue_t *queue;
    Apr() { apr_initialize(), apr_pool_create(&pool, nullptr), apr_queue_create(&queue, CAPACITY, pool); }
    ~Apr() { apr_pool_destroy(pool); }
    void push(Item item) { while (apr_queue_push(queue, reinterpret_cast<void *>(item)) == APR_EINTR) {} }

    void pop(Item &item)
    {
        void *pointer;
        while (apr_queue_pop(queue, &pointer) == APR_EINTR) {}
        item = reinterpret_cast<Item>(pointer);
    }
};
