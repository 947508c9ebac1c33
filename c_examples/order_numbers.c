/* Takes three order numbers and splits them. Usage: order_numbers [STORE_URL]
 * On a SQL server or Redis, run `dueq migrate` once first. */
#include "check.h"

int main(int argc, char **argv)
{
    dueq_orders_options options = {.size = sizeof options, .time_zone = "Asia/Shanghai"};
    dueq_store *store;
    dueq_orders *orders;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_orders_open(store, &options, &orders));

    for (int i = 0; i < 3; i++) {
        char id[DUEQ_ORDER_ID_SIZE];
        dueq_order_fields fields;

        check(dueq_orders_next(orders, "1", "110100", "0001", id));
        check(dueq_order_split(id, &fields));
        printf("%s: city %s, number %u of %u\n", id, fields.city, fields.sequence, fields.year);
    }
    dueq_orders_free(orders);
    dueq_store_free(store);
    return 0;
}
