/* A whole order service on one thread that never waits for the store. It numbers orders, sets their
 * timeouts, withdraws those on payment and expires the rest. Its orders are kept in memory.
 * Usage: event_loop [STORE_URL [ORDERS_FILE]] */
#include "check.h"
#include "shop/traffic.h"
#include <poll.h>
#include <string.h>
#include <time.h>

/* Time is shrunk: a second takes 1 ms. A turn of the loop does a bounded amount of each kind of work. */
enum { DEADLINE_MS = 30 * 60, MAX_OPEN = 2048, PER_TURN = 64 };

typedef struct Order Order;
typedef enum { NUMBER, SET_TIMEOUT, WITHDRAW } Step;

/* The tag of a call. An order may have two pending, since a queue keeps its calls in order. */
typedef struct {
    Order *order;
    Step step;
} Call;

struct Order {
    const Customer *customer;
    char id[DUEQ_ORDER_ID_SIZE];
    enum { PENDING, PAID, EXPIRED } state;
    int is_closed;
    Call calls[3];
};

static dueq_async *async;
static dueq_feed *feed;
static dueq_orders *numbers;
static dueq_queue *timeouts;
static dueq_delay *payments;
static Order *orders;
static int count, placed, closed, paid, expired, withdrawn, pending_calls;

static void submit(Order *order, Step step)
{
    Call *call = &order->calls[step];
    int index = (int)(order - orders);
    dueq_outgoing timeout = {&index, sizeof index, order->id, DEADLINE_MS, 0};

    /* None gives DUEQ_FULL, since orders are placed only while there is room for all their calls. */
    *call = (Call){order, step};
    if (step == NUMBER)
        check(dueq_async_order(async, numbers, "1", order->customer->city, "0001", call));
    else if (step == SET_TIMEOUT)
        check(dueq_async_send(async, timeouts, &timeout, NULL, call));
    else
        check(dueq_async_cancel(async, timeouts, order->id, call));
    pending_calls++;
}

/* An order is closed once its timeout is gone. */
static void close_order(Order *order)
{
    closed += !order->is_closed;
    order->is_closed = 1;
}

static void on_completion(const dueq_completion *done)
{
    Call *call = done->tag;
    Order *order = call->order;
    long pays_after_s = order->customer->pays_after_s;

    pending_calls--;
    if (done->status == DUEQ_UNAVAILABLE || done->status == DUEQ_IN_DOUBT) {
        /* The key makes a second send or cancel harmless, and a lost number is only a gap. */
        fprintf(stderr, "%s\n", dueq_last_error());
        if (call->step != SET_TIMEOUT || order->state == PENDING)
            submit(order, call->step);
    } else if (check(done->status) == DUEQ_OK && call->step == NUMBER) {
        strcpy(order->id, done->order_id);
        if (pays_after_s >= 0 && pays_after_s < DEADLINE_MS)
            check(dueq_delay_add(payments, &order, pays_after_s, NULL));
        submit(order, SET_TIMEOUT);
    } else if (call->step == WITHDRAW && done->status != DUEQ_TOO_LATE) {
        withdrawn++;
        close_order(order);
    }
}

static void on_payment(Order *order)
{
    if (order->state == PENDING) {
        order->state = PAID;
        paid++;
        submit(order, WITHDRAW);
    }
}

/* The order decides, since a timeout may come after its payment, come twice, or be from an earlier run. */
static void on_timeout(dueq_message *timeout)
{
    int index;

    memcpy(&index, timeout->body, sizeof index);
    if (index < placed && strcmp(orders[index].id, timeout->key) == 0) {
        if (orders[index].state == PENDING) {
            orders[index].state = EXPIRED;
            expired++;
        }
        close_order(&orders[index]);
    }
    check(dueq_feed_end(feed, timeout, DUEQ_DONE, NULL));
    dueq_message_free(timeout);
}

static int may_place(void)
{
    return placed < count && placed - closed < MAX_OPEN;
}

static void turn(void)
{
    dueq_completion done = {.size = sizeof done};
    dueq_message *timeout;
    Order *order;
    int n, status = DUEQ_OK;

    for (n = 0; n < PER_TURN && dueq_async_next(async, 0, &done) == DUEQ_OK; n++)
        on_completion(&done);
    for (n = 0; n < PER_TURN && may_place(); n++)
        submit(&orders[placed++], NUMBER);
    /* Payments go first, so that one that was in time is never beaten by its timeout. */
    for (n = 0; n < PER_TURN && dueq_delay_take(payments, &order, 0) == DUEQ_OK; n++)
        on_payment(order);
    for (; n < PER_TURN && (status = dueq_feed_next(feed, &timeout)) == DUEQ_OK; n++)
        on_timeout(timeout);
    if (status <= DUEQ_INVALID)
        fprintf(stderr, "%s\n", dueq_last_error()); /* The feed keeps trying. */
}

static double now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    Customer *customers = argc > 2 ? read_customers(argv[2], &count) : invent_customers(&count);
    struct pollfd polled[3] = {{.events = POLLIN}, {.events = POLLIN}, {.events = POLLIN}};
    double longest_ms = 0;
    dueq_store *store;

    if (!(orders = calloc((size_t)count + 1, sizeof *orders)))
        return 1;
    for (int i = 0; i < count; i++)
        orders[i].customer = &customers[i];

    /* Opening the store and the numbers are the only calls that wait for it. */
    check(dueq_store_open(argc > 1 ? argv[1] : "sqlite:example.db", NULL, &store));
    check(dueq_orders_open(store, NULL, &numbers));
    check(dueq_queue_open(store, "loop-timeouts", NULL, &timeouts));
    check(dueq_async_new(store, 4 * MAX_OPEN, &async));
    check(dueq_feed_new(timeouts, PER_TURN, &feed));
    check(dueq_delay_new(sizeof(Order *), &payments));
    check(dueq_async_fd(async, &polled[0].fd));
    check(dueq_feed_fd(feed, &polled[1].fd));
    check(dueq_delay_fd(payments, &polled[2].fd));

    while (closed < count || pending_calls > 0) {
        poll(polled, 3, may_place() ? 0 : -1);
        double began_ms = now_ms();
        turn();
        double took_ms = now_ms() - began_ms;
        longest_ms = took_ms > longest_ms ? took_ms : longest_ms;
    }
    printf("%d orders placed: %d paid and %d expired\n%d timeouts withdrawn\nthe longest turn took %.2f ms\n",
           placed, paid, expired, withdrawn, longest_ms);

    check(dueq_async_free(async));
    check(dueq_feed_stop(feed, DUEQ_FOREVER));
    dueq_feed_free(feed);
    dueq_delay_free(payments);
    dueq_queue_free(timeouts);
    dueq_orders_free(numbers);
    dueq_store_free(store);
    free(orders);
    free(customers);
    return 0;
}
