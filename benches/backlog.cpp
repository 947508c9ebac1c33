// The cost of a call with a large backlog, against its cost with a small one.
#include "servers.h"

#include <malloc.h>

#include <fstream>

namespace {

constexpr int64_t DAY_MS = 86400000;
constexpr size_t CALLS = 1000;

double resident_mib()
{
    double size, resident;
    // Otherwise memory that earlier rows freed would hide any growth.
    malloc_trim(0);
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * 4096 / (1 << 20);
}

// Pending timeouts keyed by order number, as the shop has.
struct Backlog : DueqQueue {
    uint64_t size, sent = 0, cancelled = 0;
    std::string body = std::string(BODY_SIZE, 'x');

    Backlog(const std::string &url, uint64_t size) : DueqQueue(url, "backlog"), size(size)
    {
        while (sent < size) {
            std::vector<std::string> keys(std::min<size_t>(DUEQ_MAX_BATCH, size - sent));
            std::vector<dueq_outgoing> batch;
            for (auto &key : keys)
                batch.push_back({body.data(), BODY_SIZE, (key = key_of(sent++)).c_str(), DAY_MS, 0});
            ok(dueq_send_many(queue, batch.data(), batch.size(), nullptr));
        }
    }

    static std::string key_of(uint64_t serial) { return "111010000012027" + std::to_string(100000000 + serial).substr(1); }

    // Each of these gives microseconds a call.
    Sample send()
    {
        return timed([&] { ok(dueq_send(queue, body.data(), BODY_SIZE, key_of(sent++).c_str(), DAY_MS)); });
    }

    // A prime stride visits keys all over the backlog, and none twice.
    Sample cancel()
    {
        return timed([&] { ok(dueq_cancel(queue, key_of(cancelled++ * 2654435761 % size).c_str())); });
    }

    Sample receive()
    {
        std::vector<dueq_message *> messages;
        timed([&] { ok(dueq_send(queue, body.data(), BODY_SIZE, nullptr, 0)); });
        Sample sample = timed([&] { ok(dueq_receive(queue, 0, &messages.emplace_back())); });
        for (auto message : messages)
            ok(dueq_ack(message)), dueq_message_free(message);
        return sample;
    }

    static Sample timed(const std::function<void()> &call)
    {
        auto start = Clock::now();
        for (size_t i = 0; i < CALLS; i++)
            call();
        return {seconds_since(start) * 1e6 / CALLS};
    }
};

void compare_backlogs(const std::string &name, uint64_t size, const std::string &large_url, const std::string &small_url)
{
    if (!is_wanted("Backlog of " + name))
        return;
    Backlog small(small_url, 10000);
    double before_mib = resident_mib();
    Backlog large(large_url, size);
    for (auto [call, run] : {std::pair{"send", &Backlog::send}, {"cancel", &Backlog::cancel}, {"receive", &Backlog::receive}})
        compare({"Backlog of " + name + ", " + call, "µs", false, 0.5},
                {{"dueq", std::bind(run, &large)}, {"with 10,000", std::bind(run, &small)}});
    note("A backlog of " + name + " adds " + number(std::max(0.0, resident_mib() - before_mib)) + " MiB to the client.");
}

} // namespace

void bench_backlog()
{
    compare_backlogs("10,000,000 on SQLite", 10000000, "sqlite:large.db", "sqlite:small.db");
    compare_backlogs("1,000,000 on MariaDB", 1000000, setting("BENCH_ODBC"), setting("BENCH_ODBC") + "_small");
    compare_backlogs("1,000,000 on Redis", 1000000, setting("BENCH_REDIS"), setting("BENCH_REDIS") + "/1");
}
