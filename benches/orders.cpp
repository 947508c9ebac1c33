#include "servers.h"

namespace {

constexpr int THREADS = 32;

Sample with_dueq()
{
    DueqQueue dueq(setting("BENCH_ODBC"));
    dueq_orders *orders;
    MariaDb().run("DELETE FROM order_sequence");
    ok(dueq_orders_open(dueq.store, nullptr, &orders));
    Sample sample = cycles(THREADS, 1, [&](int, uint64_t) {
        char id[DUEQ_ORDER_ID_SIZE];
        ok(dueq_orders_next(orders, "1", "110100", "0001", id));
        return strtoull(id + 15, nullptr, 10);
    });
    dueq_orders_free(orders);
    return sample;
}

Sample with_sql(uint64_t (*next)(MariaDb &))
{
    std::vector<MariaDb> connections(THREADS);
    connections[0].run("CREATE TABLE IF NOT EXISTS counter (year INT PRIMARY KEY, id BIGINT)");
    connections[0].run("REPLACE INTO counter VALUES (1, 0)");
    return cycles(THREADS, 1, [&](int thread, uint64_t) { return next(connections[thread]); });
}

uint64_t atomic_update(MariaDb &db)
{
    db.run("UPDATE counter SET id = LAST_INSERT_ID(id + 1) WHERE year = 1");
    return mysql_insert_id(db.db);
}

uint64_t optimistic_loop(MariaDb &db)
{
    for (;;) {
        std::string read = db.run("SELECT id FROM counter WHERE year = 1").at(0);
        db.run("UPDATE counter SET id = id + 1 WHERE year = 1 AND id = " + read);
        if (mysql_affected_rows(db.db) == 1)
            return std::stoull(read) + 1;
    }
}

} // namespace

void bench_orders()
{
    compare({"Order numbers on MariaDB, 32 threads", "/s", true, 4},
            {{"dueq", with_dueq},
             {"atomic UPDATE", [] { return with_sql(atomic_update); }},
             {"optimistic loop", [] { return with_sql(optimistic_loop); }}});
}
