// The cost of a receive among many groups or priorities, and what a queue that has none pays for them.
#include "servers.h"

namespace {

constexpr size_t CALLS = 1000;

// Each serial number gives the options of one batch.
using Options = std::function<dueq_send_options(uint64_t serial, std::string &group)>;

struct Loaded : DueqQueue {
    std::string body = std::string(BODY_SIZE, 'x');

    // Ready messages that stay in the queue.
    Loaded(const std::string &url, const char *name, uint64_t count, size_t batch, const Options &options) : DueqQueue(url, name)
    {
        std::atomic<uint64_t> sent{0};
        in_threads(batch == 1 ? 64 : 1, [&](int) {
            std::vector<dueq_outgoing> messages(batch, {body.data(), BODY_SIZE, nullptr, 0, 0});
            std::string group;
            for (uint64_t serial; (serial = sent.fetch_add(batch)) < count;) {
                dueq_send_options chosen = options(serial, group);
                ok(dueq_send_with(queue, messages.data(), batch, &chosen, nullptr));
            }
        });
    }

    // Microseconds a receive. `before` and `after` are not timed.
    Sample receive(const std::function<void()> &before, const std::function<void(dueq_message *)> &after)
    {
        double seconds = 0;
        for (size_t i = 0; i < CALLS; i++) {
            dueq_message *message;
            before();
            auto start = Clock::now();
            ok(dueq_receive(queue, 0, &message));
            seconds += seconds_since(start);
            after(message);
            dueq_message_free(message);
        }
        return {seconds * 1e6 / CALLS};
    }

    // Takes what the load has. Repeating it keeps the load as it was.
    Sample receive_own()
    {
        return receive([] {}, [](dueq_message *message) { ok(dueq_repeat_at(message, now_ms())); });
    }

    // Takes a plain message, which must come before all of the load.
    Sample receive_plain()
    {
        return receive([&] { ok(dueq_send(queue, "plain", 5, nullptr, 0)); }, [](dueq_message *message) {
            require(message->body_len == 5, "a message of the load came first");
            ok(dueq_ack(message));
        });
    }

    static int64_t now_ms() { return int64_t(time(nullptr)) * 1000; }
};

void compare_loads(const std::string &store, const std::string &url)
{
    const Options plain = [](uint64_t, std::string &) { return dueq_send_options{sizeof(dueq_send_options), nullptr, 0, 0}; };
    const Options low = [](uint64_t, std::string &) { return dueq_send_options{sizeof(dueq_send_options), nullptr, -3, 0}; };
    const Options one_group = [](uint64_t, std::string &) { return dueq_send_options{sizeof(dueq_send_options), "one", 0, 0}; };
    const Options own_group = [](uint64_t serial, std::string &group) {
        return dueq_send_options{sizeof(dueq_send_options), (group = std::to_string(serial / 2)).c_str(), 0, 0};
    };
    std::string work = "Receive on " + store + ", ";
    if (!is_wanted(work))
        return;
    Loaded few(url, "few", 10000, 250, plain);
    auto measure = [&](const std::string &load, const std::function<Sample()> &run) {
        compare({work + load, "µs", false, 0.5}, {{"dueq", run}, {"with 10,000 plain", [&] { return few.receive_own(); }}});
    };

    Loaded behind(url, "behind", 1000000, 250, one_group);
    dueq_message *head;
    ok(dueq_receive(behind.queue, 0, &head)), ok(dueq_bury(head, nullptr)), dueq_message_free(head);
    measure("1,000,000 behind one head", [&] { return behind.receive_plain(); });
    Loaded groups(url, "groups", 200000, 1, own_group);
    measure("100,000 groups", [&] { return groups.receive_own(); });
    Loaded lowly(url, "low", 1000000, 250, low);
    measure("1,000,000 of low priority", [&] { return lowly.receive_plain(); });
}

// The same program runs on this build and on the one that BASE names.
void compare_builds(const std::string &store, const std::string &url, const std::string &base_url)
{
    for (auto [name, shape] : {std::pair{"1 thread", "1 1"}, {"16 threads", "16 1"}, {"batches of 100", "1 100"}}) {
        auto on = [shape = std::string(shape)](const std::string &program, const std::string &url) {
            return [command = program + " '" + url + "' " + shape] { return run_program(command); };
        };
        compare({"Plain queue on " + store + ", " + name, "/s", true, 0.95, 41},
                {{"dueq", on(setting("BENCH_CYCLE"), url)}, {setting("BENCH_BASE"), on(setting("BENCH_BASE_CYCLE"), base_url)}});
    }
}

} // namespace

void bench_delivery()
{
    std::string odbc = setting("BENCH_ODBC"), redis = setting("BENCH_REDIS");
    if (!setting("BENCH_BASE").empty()) {
        compare_builds("SQLite", "sqlite:now.db", "sqlite:base.db");
        compare_builds("MariaDB", odbc + "_now", odbc + "_base");
        compare_builds("Redis", redis + "/2", redis + "/3");
    }
    compare_loads("SQLite", "sqlite:loads.db");
    compare_loads("MariaDB", odbc + "_loads");
    compare_loads("Redis", redis + "/4");
}
