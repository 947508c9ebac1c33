// Asynchronous calls, and many idle queues.
#include "servers.h"

#include <signal.h>
#include <sqlite3.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

namespace {

constexpr int IN_FLIGHT = 256, IDLE_QUEUES = 1000, IDLE_THREADS = 4;
constexpr int64_t DAY_MS = 86400000;
const std::string BODY(BODY_SIZE, 'x');

struct Site {
    std::string name, url;
    pid_t server; // 0 for SQLite
    std::function<double()> statements;
};

std::atomic<uint64_t> sqlite_statements{0};

int count_statements(sqlite3 *db, char **, const sqlite3_api_routines *)
{
    auto count = [](unsigned, void *, void *, void *) { return sqlite_statements++, 0; };
    return sqlite3_trace_v2(db, SQLITE_TRACE_STMT, count, nullptr);
}

const char *verdict(bool is_met)
{
    return is_met ? "" : " **missed**";
}

uint64_t ready(dueq_queue *queue)
{
    dueq_stats stats = {};
    stats.size = sizeof stats;
    ok(dueq_queue_stats(queue, &stats));
    return stats.ready;
}

// Sends a second. `send` makes or completes one, and `finish` gives how many more it completed.
Sample sends(dueq_queue *queue, const std::function<void()> &send, const std::function<uint64_t()> &finish)
{
    uint64_t count = 0, before = ready(queue);
    auto start = Clock::now();
    for (; seconds_since(start) < 0.5; count++)
        send();
    count += finish();
    double seconds = seconds_since(start);
    require(ready(queue) == before + count, "a message was lost or repeated");
    return {double(count) / seconds};
}

void compare_sends(const Site &site)
{
    std::string work = "Event loop on " + site.name + ", 256 sends in flight";
    if (!is_wanted(work))
        return;
    DueqQueue opened(site.url, "sends");
    auto in_flight = [&] {
        dueq_outgoing message = {BODY.data(), BODY_SIZE, nullptr, 0, 0};
        dueq_completion done = {};
        dueq_async *async;
        done.size = sizeof done;
        ok(dueq_async_new(opened.store, IN_FLIGHT, &async));
        int pending = 0;
        auto send = [&] {
            for (; pending < IN_FLIGHT; pending++)
                ok(dueq_async_send(async, opened.queue, &message, nullptr, nullptr));
            ok(dueq_async_next(async, DUEQ_FOREVER, &done)), ok(done.status), pending--;
        };
        return sends(opened.queue, send, [&] { return ok(dueq_async_free(async)), pending; });
    };
    auto blocking = [&] {
        return sends(opened.queue, [&] { ok(dueq_send(opened.queue, BODY.data(), BODY_SIZE, nullptr, 0)); }, [] { return 0; });
    };
    compare({work, "/s", true, 10}, {{"dueq", in_flight}, {"blocking", blocking}});
}

// SQLite is stopped by another writer that keeps the file locked.
double longest_submission_us(const Site &site)
{
    DueqQueue opened(site.url, "stopped");
    dueq_orders *orders;
    dueq_async *async;
    sqlite3 *writer = nullptr;
    double longest = 0;
    ok(dueq_orders_open(opened.store, nullptr, &orders)), ok(dueq_async_new(opened.store, 4096, &async));
    if (site.server)
        kill(site.server, SIGSTOP);
    else
        require(!sqlite3_open("loops.db", &writer) && !sqlite3_exec(writer, "BEGIN IMMEDIATE", nullptr, nullptr, nullptr), "cannot lock");
    for (int i = 0; i < 3000; i++) {
        std::string key = std::to_string(i / 3);
        dueq_outgoing message = {BODY.data(), BODY_SIZE, key.c_str(), DAY_MS, 0};
        auto start = Clock::now();
        ok(i % 3 == 0   ? dueq_async_order(async, orders, "1", "110100", "0001", nullptr)
           : i % 3 == 1 ? dueq_async_send(async, opened.queue, &message, nullptr, nullptr)
                        : dueq_async_cancel(async, opened.queue, key.c_str(), nullptr));
        longest = std::max(longest, seconds_since(start));
        usleep(500);
    }
    require(dueq_async_stop(async, 0) == DUEQ_BUSY, "the store was not stopped");
    site.server ? kill(site.server, SIGCONT) : sqlite3_close(writer);
    ok(dueq_async_free(async)), dueq_orders_free(orders);
    return longest * 1e6;
}

double cpu_seconds(pid_t process)
{
    clockid_t clock;
    timespec used;
    require(!clock_getcpuclockid(process, &clock) && !clock_gettime(clock, &used), "cannot read a CPU clock");
    return double(used.tv_sec) + double(used.tv_nsec) / 1e9;
}

long thread_count()
{
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Each queue has one timeout pending.
void measure_idle(const Site &site, bool is_one_set)
{
    DueqQueue opened(site.url);
    std::vector<dueq_queue *> queues(IDLE_QUEUES);
    std::vector<dueq_workers *> sets(is_one_set ? 1 : IDLE_QUEUES);
    dueq_message_fn unexpected = [](void *, dueq_message *, char *, size_t) -> int { fail("an idle queue had a message"); };
    for (size_t i = 0; i < queues.size(); i++) {
        ok(dueq_queue_open(opened.store, ("idle-" + std::to_string(i)).c_str(), nullptr, &queues[i]));
        ok(dueq_send(queues[i], "", 0, nullptr, DAY_MS));
    }
    long threads_before = thread_count();
    dueq_workers_options options = {sizeof options, is_one_set ? IDLE_THREADS : 1u, nullptr, 0};
    for (size_t i = 0; i < sets.size(); i++)
        ok(dueq_queues_work(&queues[i], queues.size() / sets.size(), unexpected, nullptr, &options, &sets[i]));
    // Spare connections close meanwhile.
    sleep(6);
    double statements = site.statements(), own = cpu_seconds(getpid()), server = cpu_seconds(site.server);
    auto start = Clock::now();
    sleep(5);
    double seconds = seconds_since(start), own_share = (cpu_seconds(getpid()) - own) / seconds * 100;
    double server_share = (cpu_seconds(site.server) - server) / seconds * 100, rate = (site.statements() - statements) / seconds;
    note("1,000 idle queues on " + site.name + (is_one_set ? ", one set of 4 threads: " : ", a thread each: ") + number(rate) +
         " statements a second, " + number(own_share) + "% of a core" + (site.server ? " and " + number(server_share) + "% in the server" : "") +
         ", " + std::to_string(thread_count() - threads_before) + " threads (targets: 20, and 1%" + verdict(rate <= 20 && own_share <= 1) + ").");
    for (dueq_workers *set : sets)
        dueq_workers_close(set);
    for (dueq_workers *set : sets)
        dueq_workers_free(set);
    for (dueq_queue *queue : queues)
        dueq_queue_free(queue);
}

// Nanoseconds for each.
Sample open_queues(size_t count)
{
    DueqQueue opened("sqlite:loops.db");
    std::vector<dueq_queue *> queues(count);
    auto start = Clock::now();
    for (size_t i = 0; i < count; i++)
        ok(dueq_queue_open(opened.store, std::to_string(i).c_str(), nullptr, &queues[i]));
    double seconds = seconds_since(start);
    for (dueq_queue *queue : queues)
        dueq_queue_free(queue);
    return {seconds * 1e9 / double(count)};
}

void compare_waking(const std::string &store, const std::string &url, const std::string &base_url)
{
    auto on = [](const char *program, const std::string &url) {
        return [command = setting(program) + " '" + url + "'"] { return run_program(command); };
    };
    compare({"Idle receiver on " + store + ", from a send in another process", "µs", false, 0.95, 9},
            {{"dueq", on("BENCH_WAKE", url)}, {setting("BENCH_BASE"), on("BENCH_BASE_WAKE", base_url)}});
}

} // namespace

void bench_loops()
{
    std::string odbc = setting("BENCH_ODBC"), redis = setting("BENCH_REDIS");
    auto questions = [] { return std::stod(MariaDb().run("SHOW GLOBAL STATUS LIKE 'Questions'").at(1)); };
    auto scripts = [&] { return run_program("redis-cli -u " + redis + " info commandstats | sed -n 's/^cmdstat_evalsha:calls=//p'").value; };
    const Site sites[] = {{"SQLite", "sqlite:loops.db", 0, [] { return double(sqlite_statements); }},
                          {"MariaDB", odbc + "_loops", std::stoi(setting("BENCH_MARIADB_PID")), questions},
                          {"Redis", redis + "/5", std::stoi(setting("BENCH_REDIS_PID")), scripts}};
    for (const Site &site : sites)
        compare_sends(site);
    if (!setting("BENCH_BASE").empty()) {
        compare_waking("SQLite", "sqlite:now.db", "sqlite:base.db");
        compare_waking("MariaDB", odbc + "_now", odbc + "_base");
        compare_waking("Redis", redis + "/2", redis + "/3");
    }
    compare({"Idle queues, opening one of 40,000", "ns", false, 0.5},
            {{"dueq", [] { return open_queues(40000); }}, {"one of 400", [] { return open_queues(400); }}});
    for (const Site &site : sites)
        if (is_wanted("Event loop on " + site.name)) {
            double longest = longest_submission_us(site);
            note("The longest of 3,000 submissions while " + site.name + " is stopped takes " + number(longest) + " µs (target: 1,000" +
                 verdict(longest < 1000) + ").");
        }
    sqlite3_auto_extension(reinterpret_cast<void (*)()>(count_statements));
    for (const Site &site : sites)
        for (bool is_one_set : {true, false})
            if (is_wanted("Idle queues on " + site.name))
                measure_idle(site, is_one_set);
    sqlite3_reset_auto_extension();
}
