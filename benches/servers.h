// The stores and servers that run.sh started, and the loop that times durable work.
#pragma once

#include "bench.h"

#include <mysql.h>

#include <atomic>
#include <memory>
#include <mutex>

constexpr size_t BODY_SIZE = 100;

struct DueqQueue {
    dueq_store *store;
    dueq_queue *queue;

    explicit DueqQueue(const std::string &url, const char *name = "bench")
    {
        dueq_store_options options = {sizeof options, DUEQ_STORE_MIGRATE, 0, 0};
        ok(dueq_store_open(url.c_str(), &options, &store));
        ok(dueq_queue_open(store, name, nullptr, &queue));
    }

    ~DueqQueue() { dueq_queue_free(queue), dueq_store_free(store); }
};

// A connection through MariaDB's own client library.
struct MariaDb {
    MYSQL *db = mysql_init(nullptr);

    MariaDb()
    {
        unsigned port = unsigned(std::stoi(setting("BENCH_MARIADB_PORT")));
        require(mysql_real_connect(db, "127.0.0.1", "root", "", "bench", port, nullptr, 0), "cannot reach MariaDB");
        run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
    }

    ~MariaDb() { mysql_close(db); }

    // The first row that it selects.
    std::vector<std::string> run(const std::string &sql)
    {
        if (mysql_query(db, sql.c_str()))
            fail(mysql_error(db));
        std::vector<std::string> first;
        if (MYSQL_RES *result = mysql_store_result(db)) {
            if (MYSQL_ROW row = mysql_fetch_row(result))
                first.assign(row, row + mysql_num_fields(result));
            mysql_free_result(result);
        }
        return first;
    }
};

// Messages a second, with `threads` threads each repeating a cycle that passes `batch` of them.
// A cycle is given its first serial number, and returns the sum of those that it received.
inline Sample cycles(int threads, uint64_t batch, const std::function<uint64_t(int, uint64_t)> &cycle)
{
    std::atomic<uint64_t> count{0}, sum{0};
    std::vector<double> latencies_ms;
    std::mutex lock;
    uint64_t syncs_before = syncs();
    auto start = Clock::now();
    in_threads(threads, [&](int thread) {
        std::vector<double> own;
        for (auto began = start; (began = Clock::now()) < start + std::chrono::seconds(1);) {
            sum += cycle(thread, count.fetch_add(batch) + 1);
            own.push_back(seconds_since(began) * 1e3);
        }
        std::lock_guard locked(lock);
        latencies_ms.insert(latencies_ms.end(), own.begin(), own.end());
    });
    double seconds = seconds_since(start), messages = double(count);
    require(sum == count * (count + 1) / 2, "a message or number was lost or repeated");
    return {messages / seconds, percentile(latencies_ms, 0.99), double(syncs() - syncs_before) / messages};
}
