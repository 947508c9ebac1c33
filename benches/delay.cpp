#include "bench.h"

#include <event2/event.h>
#include <malloc.h>
#include <uv.h>

#include <map>
#include <random>

namespace {

constexpr size_t PENDING = 1000000;

struct DueqTimers {
    dueq_delay *delay;
    std::vector<uint64_t> tickets = std::vector<uint64_t>(PENDING);
    // The caller's own record of each timer, which is not counted as the library's memory.
    static constexpr size_t HANDLE = sizeof(uint64_t);

    DueqTimers() { ok(dueq_delay_new(sizeof(uint64_t), &delay)); }
    ~DueqTimers() { dueq_delay_free(delay); }
    void add(uint64_t index, int ms) { ok(dueq_delay_add(delay, &index, ms, &tickets[index])); }
    void cancel(size_t index) { ok(dueq_delay_cancel(delay, tickets[index], nullptr)); }
    size_t pending() { return dueq_delay_len(delay); }
};

struct UvTimers {
    uv_loop_t loop;
    std::vector<uv_timer_t> timers = std::vector<uv_timer_t>(PENDING);
    static constexpr size_t HANDLE = 0;

    UvTimers()
    {
        uv_loop_init(&loop);
        for (auto &timer : timers)
            uv_timer_init(&loop, &timer);
    }
    void add(size_t index, int ms) { uv_timer_start(&timers[index], [](uv_timer_t *) {}, uint64_t(ms), 0); }
    void cancel(size_t index) { uv_timer_stop(&timers[index]); }
    size_t pending() { return loop.active_handles; }
};

struct EventTimers {
    event_base *base = event_base_new();
    std::vector<event *> timers = std::vector<event *>(PENDING);
    static constexpr size_t HANDLE = sizeof(event *);

    EventTimers()
    {
        for (auto &timer : timers)
            timer = evtimer_new(base, [](evutil_socket_t, short, void *) {}, nullptr);
    }
    ~EventTimers()
    {
        for (auto timer : timers)
            event_free(timer);
        event_base_free(base);
    }
    void add(size_t index, int ms)
    {
        timeval delay{ms / 1000, ms % 1000 * 1000};
        evtimer_add(timers[index], &delay);
    }
    void cancel(size_t index) { evtimer_del(timers[index]); }
    size_t pending() { return size_t(event_base_get_num_events(base, EVENT_BASE_COUNT_ADDED)); }
};

std::map<std::string, double> bytes_per_timer;

size_t allocated()
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

// Nanoseconds to cancel a random timer and add one, with delays from one minute to thirty.
template <class Timers> Contender churn(const std::string &name)
{
    auto run = [=]() -> Sample {
        std::mt19937 random(1);
        auto delay_ms = [&] { return int(60000 + random() % 1740000); };
        size_t before = allocated();
        Timers timers;
        for (size_t index = 0; index < PENDING; index++)
            timers.add(index, delay_ms());
        auto start = Clock::now();
        for (size_t round = 0; round < PENDING; round++) {
            size_t index = random() % PENDING;
            timers.cancel(index);
            timers.add(index, delay_ms());
        }
        double seconds = seconds_since(start);
        require(timers.pending() == PENDING, "a timer was lost");
        bytes_per_timer[name] = double(allocated() - before) / PENDING - Timers::HANDLE;
        return {seconds * 1e9 / PENDING};
    };
    return {name, run};
}

// Nanoseconds to add an item and later take it. DelayQueuePeer.java does the same.
Sample add_then_take()
{
    constexpr uint64_t COUNT = 100000;
    std::mt19937 random(1);
    std::vector<double> rounds;
    DueqTimers timers;
    for (int round = 0; round < 15; round++) {
        auto start = Clock::now();
        for (uint64_t index = 0; index < COUNT; index++)
            ok(dueq_delay_add(timers.delay, &index, random() % 50, nullptr));
        double seconds = seconds_since(start);
        uv_sleep(51);
        uint64_t sum = 0;
        start = Clock::now();
        for (uint64_t index = 0, item; index < COUNT; index++, sum += item)
            ok(dueq_delay_take(timers.delay, &item, DUEQ_FOREVER));
        rounds.push_back((seconds + seconds_since(start)) * 1e9 / COUNT);
        require(sum == COUNT * (COUNT - 1) / 2, "a delayed item was lost");
    }
    return {percentile(rounds, 0.5)};
}

double lateness_ms(const std::function<void(int)> &wait)
{
    std::vector<double> late;
    for (int round = 0; round < 1000; round++) {
        auto start = Clock::now();
        wait(1 + round % 3);
        late.push_back(seconds_since(start) * 1e3 - (1 + round % 3));
    }
    require(percentile(late, 0) >= 0, "a wait ended early");
    return percentile(late, 0.99);
}

} // namespace

void bench_delay()
{
    compare({"Delay queue, cancel and add, 1,000,000 pending", "ns", false, 3},
            {churn<DueqTimers>("dueq"), churn<UvTimers>("libuv"), churn<EventTimers>("libevent")});
    if (!bytes_per_timer.empty())
        note("A timer takes " + number(bytes_per_timer["dueq"]) + " bytes with its 8-byte item (target: 48), against " +
             number(bytes_per_timer["libuv"]) + " in libuv and " + number(bytes_per_timer["libevent"]) + " in libevent.");

    compare({"Delay queue, add and take, 100,000 pending", "ns", false, 2},
            {{"dueq", add_then_take}, {"Java DelayQueue", [] { return run_program(setting("BENCH_JAVA")); }}});

    if (is_wanted("Delay queue, lateness")) {
        DueqTimers timers;
        double ours = lateness_ms([&](int ms) {
            uint64_t item;
            timers.add(0, ms);
            ok(dueq_delay_take(timers.delay, &item, DUEQ_FOREVER));
        });
        double theirs = lateness_ms([](int ms) {
            timespec wait{0, ms * 1000000};
            clock_nanosleep(CLOCK_MONOTONIC, 0, &wait, nullptr);
        });
        note("A delayed item is " + number(ours) + " ms late at the 99th percentile, against " + number(theirs) +
             " ms for `clock_nanosleep` (target: within 1 ms). None of 1,000 was early.");
    }
}
