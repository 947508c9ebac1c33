/* Drains the classic table, and prints each value. */
#include "expect.h"

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);
    int value, status;

    while ((status = dueq_sql_dequeue(store, &value)) == DUEQ_OK)
        printf("%d\n", value);
    EXPECT_STATUS(status, DUEQ_EMPTY);
    dueq_store_free(store);
    return 0;
}
