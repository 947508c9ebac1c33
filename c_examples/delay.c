/* Delays of 10, 20 and 15 twentieths of a second come out as 10, 15, 20. One more is cancelled. */
#include "check.h"

int main(void)
{
    const int delays[] = {10, 20, 15, 12};
    dueq_delay *delay;
    uint64_t ticket;
    int item;

    check(dueq_delay_new(sizeof item, &delay));
    for (int i = 0; i < 4; i++)
        check(dueq_delay_add(delay, &delays[i], delays[i] * 50, &ticket));
    check(dueq_delay_cancel(delay, ticket, NULL));

    while (dueq_delay_len(delay) > 0) {
        check(dueq_delay_take(delay, &item, DUEQ_FOREVER));
        printf("%d\n", item);
    }
    dueq_delay_free(delay);
    return 0;
}
