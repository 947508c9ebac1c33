#include "ring_peers.h"

#include <ctime>
#include <memory>

namespace {

constexpr auto RUN_TIME = std::chrono::milliseconds(150);

// Millions of items a second. Producers stop by the clock, since some peers crawl with many threads.
template <class Queue, size_t BATCH = 1> Sample throughput(int threads)
{
    auto queue = std::make_unique<Queue>();
    alignas(128) std::atomic<bool> stop{false};
    alignas(128) std::atomic<uint64_t> sent{0}, received{0}, balance{0};
    std::atomic<int> producing{threads};
    auto start = Clock::now();

    in_threads(2 * threads + 1, [&](int thread) {
        Item items[BATCH], count = 0, sum = 0;
        if (thread == 2 * threads) {
            std::this_thread::sleep_for(RUN_TIME);
            stop = true;
        } else if (thread % 2) {
            while (!stop.load(std::memory_order_relaxed)) {
                for (Item &item : items)
                    sum += item = ++count;
                for (size_t pushed = 0; pushed < BATCH;)
                    pushed += queue->push(items + pushed, BATCH == 1 ? 1 : BATCH - pushed);
            }
            sent += count;
            if (--producing == 0)
                queue->finish(threads);
        } else {
            for (size_t popped; (popped = queue->pop(items, BATCH)); count += popped)
                for (size_t i = 0; i < popped; i++)
                    sum -= items[i];
            received += count;
        }
        balance += sum;
    });
    require(sent == received && balance == 0, "a ring lost or repeated an item");
    return {double(sent) / seconds_since(start) / 1e6};
}

// Nanoseconds there and back.
template <class Queue> Sample round_trip()
{
    constexpr Item TRIPS = 200000;
    auto there = std::make_unique<Queue>(), back = std::make_unique<Queue>();
    auto start = Clock::now();
    in_threads(2, [&](int thread) {
        for (Item trip = 1, item = 0; trip <= TRIPS; trip++) {
            if (thread)
                there->push(&trip, 1), back->pop(&item, 1);
            else
                there->pop(&item, 1), back->push(&item, 1);
            require(item == trip, "a round trip brought the wrong item");
        }
    });
    return {seconds_since(start) * 1e9 / TRIPS};
}

template <class Queue> using Spinning = Polled<Queue, 100000>;
using BoostMpmc = Boost<boost::lockfree::queue>;
using BoostSpsc = Boost<boost::lockfree::spsc_queue>;

} // namespace

void bench_ring()
{
    for (int n : {1, 2, 8})
        compare({"Ring, " + std::to_string(n) + "+" + std::to_string(n) + " threads", "M/s", true, 2},
                {{"dueq", [=] { return throughput<Dueq<0>>(n); }},
                 {"moodycamel", [=] { return throughput<Polled<Moodycamel>>(n); }},
                 {"ck_ring", [=] { return throughput<Polled<Ck<false>>>(n); }},
                 {"atomic_queue", [=] { return throughput<Polled<AtomicQueue<false>>>(n); }},
                 {"Boost", [=] { return throughput<Polled<BoostMpmc>>(n); }},
                 {"TBB", [=] { return throughput<Blocking<Tbb>>(n); }},
                 {"APR", [=] { return throughput<Blocking<Apr>>(n); }}});

    compare({"Ring, SPSC", "M/s", true, 1.5},
            {{"dueq", [] { return throughput<Dueq<DUEQ_RING_SPSC>>(1); }},
             {"ck_ring", [] { return throughput<Polled<Ck<true>>>(1); }},
             {"atomic_queue", [] { return throughput<Polled<AtomicQueue<true>>>(1); }},
             {"Boost", [] { return throughput<Polled<BoostSpsc>>(1); }},
             {"readerwriterqueue", [] { return throughput<Polled<ReaderWriter>>(1); }}});

    for (int n : {1, 2, 8})
        compare({"Ring, batches of 64, " + std::to_string(n) + "+" + std::to_string(n) + " threads", "M/s", true, 5},
                {{"dueq", [=] { return throughput<Dueq<0>, 64>(n); }},
                 {"moodycamel", [=] { return throughput<Polled<Moodycamel>, 64>(n); }}});

    compare({"Ring, round trip", "ns", false, 1 / 1.5},
            {{"dueq", round_trip<Dueq<DUEQ_RING_SPSC>>},
             {"ck_ring", round_trip<Spinning<Ck<true>>>},
             {"atomic_queue", round_trip<Spinning<AtomicQueue<true>>>},
             {"Boost", round_trip<Spinning<BoostSpsc>>},
             {"readerwriterqueue", round_trip<Spinning<ReaderWriter>>}});

    if (is_wanted("Ring, idle")) {
        Dueq<0> empty;
        Item item;
        clock_t before = clock();
        require(dueq_ring_pop(empty.ring, &item, 1000) == DUEQ_EMPTY, "an empty ring gave an item");
        note("A ring's waiter uses " + number(double(clock() - before) * 1e3 / CLOCKS_PER_SEC) + " ms of CPU in an idle second.");
    }
}
