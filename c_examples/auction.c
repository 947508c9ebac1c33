/* An auction that ends no sooner than a second after its last bid. Usage: auction [STORE_URL] */
#include "check.h"

static dueq_queue *endings;

/* A bid counts only if it holds the end off. Once the end is delivered, it is too late. */
static int bid(const char *lot, int bidder)
{
    int status = check(dueq_reschedule(endings, lot, 1000, DUEQ_ONLY_LATER));
    printf("bid %d %s\n", bidder, status == DUEQ_OK ? "accepted" : "is too late");
    return status == DUEQ_OK;
}

int main(int argc, char **argv)
{
    dueq_store *store;
    dueq_message *end;
    int bidder = 0, winner = 0;

    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_queue_open(store, "auction-endings", NULL, &endings));
    check(dueq_send(endings, NULL, 0, "lot-7", 1000));

    /* A bid comes every 400 ms, so the third comes after the end that was first planned. */
    while (check(dueq_receive(endings, 400, &end)) == DUEQ_EMPTY)
        if (bidder < 3 && bid("lot-7", ++bidder))
            winner = bidder;
    if (bid("lot-7", ++bidder))
        winner = bidder;
    printf("%s sold to bidder %d\n", end->key, winner);

    check(dueq_ack(end));
    dueq_message_free(end);
    dueq_queue_free(endings);
    dueq_store_free(store);
    return 0;
}
