/* The queue and the order table commit separately, so the table decides and the queue only
 * reminds. In this order of steps every order ends paid or expired, wherever the process dies. */
#include "shop.h"

dueq_queue *timeouts;
static dueq_orders *numbers;

void shop_open(const char *url)
{
    /* Only a new shop migrates. Later, that would restart a counter that had been lost. */
    dueq_store_options store_options = {
        .size = sizeof store_options,
        .flags = table_is_empty() ? DUEQ_STORE_MIGRATE : 0,
    };
    dueq_queue_options queue_options = {
        .size = sizeof queue_options,
        .lease_ms = 10 * MINUTE_MS,
        .max_attempts = DUEQ_UNLIMITED, /* A dead timeout would leave its order pending. */
    };
    dueq_store *store;

    check(dueq_store_open(url, &store_options, &store));
    check(dueq_queue_open(store, "order-timeouts", &queue_options, &timeouts));
    int status = dueq_orders_open(store, NULL, &numbers);
    if (status == DUEQ_UNSUPPORTED) {
        /* A replicated Redis keeps queues, but no counter. */
        printf("numbers come from shop-numbers.db: %s\n", dueq_last_error());
        dueq_store_free(store);
        check(dueq_store_open("sqlite:shop-numbers.db", NULL, &store));
        status = dueq_orders_open(store, NULL, &numbers);
    }
    check(status);
    dueq_store_free(store);
}

/* The timeout goes first, so that no row exists without one. */
void shop_place(int customer, const char *city, char id[DUEQ_ORDER_ID_SIZE])
{
    int64_t placed_ms = now_ms();
    int status;

    do
        status = dueq_orders_next(numbers, "1", city, "0001", id);
    while (status == DUEQ_IN_DOUBT || status == DUEQ_UNAVAILABLE);
    check(status);

    do
        status = dueq_send(timeouts, NULL, 0, id, DEADLINE_MS);
    while (status == DUEQ_IN_DOUBT || status == DUEQ_UNAVAILABLE);
    check(status); /* DUEQ_DUPLICATE means that the doubtful send had worked. */

    table_insert(id, customer, placed_ms);
}

/* The row goes first. If the cancel fails, the timeout will find the order paid. */
int shop_pay(const char *id)
{
    if (!table_pay(id))
        return 0;
    dueq_cancel(timeouts, id);
    return 1;
}

/* The caller acknowledges the timeout afterwards. Doing this twice is harmless. */
int shop_expire(const char *id)
{
    return table_expire(id);
}

int shop_is_settled(void)
{
    dueq_stats stats = {.size = sizeof stats};
    return dueq_queue_stats(timeouts, &stats) == DUEQ_OK &&
           stats.ready + stats.delayed + stats.leased == 0;
}

void shop_close(void)
{
    dueq_queue_free(timeouts);
    dueq_orders_free(numbers);
}
