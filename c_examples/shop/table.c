/* The shop's own order table, in a SQLite file of its own whichever store dueq uses. */
#include "shop.h"
#include <pthread.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <time.h>

#define PENDING "paid_ms IS NULL AND expired_ms IS NULL"

static sqlite3 *db;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Runs one statement, in which %Q quotes a string. Gives the first column of its last row, or 0. */
static long long query(const char *format, ...)
{
    sqlite3_stmt *statement;
    long long value = 0;
    va_list arguments;

    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK)
        while (sqlite3_step(statement) == SQLITE_ROW)
            value = sqlite3_column_int64(statement, 0);
    if (!statement || sqlite3_finalize(statement) != SQLITE_OK) {
        fprintf(stderr, "order table: %s\n", sqlite3_errmsg(db));
        exit(1);
    }
    pthread_mutex_unlock(&lock);
    sqlite3_free(sql);
    return value;
}

static int wait_for_other_process(void *unused, int tries)
{
    (void)unused;
    sqlite3_sleep(1);
    return tries < 30000;
}

/* Each store gets its own table, in the current directory. Delete both to start afresh. */
void table_open(const char *url)
{
    uint32_t hash = 0;
    char path[32];

    while (*url)
        hash = hash * 31 + (unsigned char)*url++;
    snprintf(path, sizeof path, "shop-%08x.db", hash);
    sqlite3_open(path, &db);
    sqlite3_busy_handler(db, wait_for_other_process, NULL);
    query("PRAGMA journal_mode = WAL");
    query("CREATE TABLE IF NOT EXISTS orders (id TEXT PRIMARY KEY, customer INTEGER UNIQUE,"
          " placed_ms INTEGER, paid_ms INTEGER, expired_ms INTEGER) WITHOUT ROWID");
}

int table_is_empty(void)
{
    return !query("SELECT 1 FROM orders LIMIT 1");
}

int table_has_customer(int customer)
{
    return query("SELECT 1 FROM orders WHERE customer = %d", customer) != 0;
}

/* If placing took so long that the timeout came first, the order stays expired. A number that
 * already belongs to another customer stops the shop. */
void table_insert(const char *id, int customer, int64_t placed_ms)
{
    if (!query("INSERT INTO orders (id, customer, placed_ms) VALUES (%Q, %d, %lld)"
               " ON CONFLICT (id) DO UPDATE SET customer = excluded.customer,"
               " placed_ms = excluded.placed_ms WHERE customer IS NULL RETURNING 1",
               id, customer, (long long)placed_ms)) {
        fprintf(stderr, "order number %s was used twice\n", id);
        exit(1);
    }
}

int table_pay(const char *id)
{
    return query("UPDATE orders SET paid_ms = %lld WHERE id = %Q AND " PENDING " RETURNING 1",
                 (long long)now_ms(), id) != 0;
}

/* A missing row is inserted as expired, so that a placing still under way cannot make it pending. */
int table_expire(const char *id)
{
    return query("INSERT INTO orders (id, expired_ms) VALUES (%Q, %lld) ON CONFLICT (id)"
                 " DO UPDATE SET expired_ms = excluded.expired_ms WHERE " PENDING " RETURNING 1",
                 id, (long long)now_ms()) != 0;
}

static long long count_where(const char *condition)
{
    return query("SELECT count(*) FROM orders WHERE %s", condition);
}

/* Says how the orders ended, and whether the recipe kept its promises. */
int table_report(const Customer *customers, int count)
{
    long long pending = count_where(PENDING);
    long long both = count_where("paid_ms IS NOT NULL AND expired_ms IS NOT NULL");
    long long early =
        query("SELECT count(*) FROM orders WHERE expired_ms < placed_ms + %d", DEADLINE_MS);
    long long twice = query("SELECT count(*) - count(DISTINCT substr(id, 12)) FROM orders");
    long long prompt = 0, paid = 0, absent = 0, expired = 0;

    for (int i = 0; i < count; i++) {
        if (customers[i].pays_after_s < 0 || customers[i].pays_after_s >= 60 * 60) {
            absent++;
            expired += query("SELECT expired_ms > 0 FROM orders WHERE customer = %d", i);
        } else if (customers[i].pays_after_s <= 15 * 60) {
            prompt++;
            paid += query("SELECT paid_ms > 0 FROM orders WHERE customer = %d", i);
        }
    }
    printf("%lld orders placed, numbered %lld to %lld\n", count_where("customer IS NOT NULL"),
           query("SELECT min(substr(id, 16)) FROM orders"),
           query("SELECT max(substr(id, 16)) FROM orders"));
    printf("%lld paid, %lld expired\n", count_where("paid_ms IS NOT NULL"),
           count_where("expired_ms IS NOT NULL"));
    printf("%lld pending, %lld both paid and expired, %lld expired early, %lld numbers used twice\n",
           pending, both, early, twice);
    printf("paid: %lld of the %lld that pay within 15 minutes\n", paid, prompt);
    printf("expired: %lld of the %lld that pay after an hour or never\n", expired, absent);
    return pending + both + early + twice == 0;
}

void table_close(void)
{
    sqlite3_close(db);
}
