/* A shop whose unpaid orders expire. one_commit.c, or for Redis three_steps.c, is the part to copy. */
#ifndef SHOP_H
#define SHOP_H

#include "../database.h"
#include "traffic.h"

/* Time is shrunk: a minute takes 100 ms, so an order has 3 s to be paid. */
enum { MINUTE_MS = 100, DEADLINE_MS = 30 * MINUTE_MS };

/* A way to place, pay and expire orders. Customers are known by their index. Paying and expiring
 * say whether they took effect. Expiring also ends the delivery. */
typedef struct {
    void (*connect)(dueq_store *store);
    void (*place)(int customer, const char *city, char id[DUEQ_ORDER_ID_SIZE]);
    int (*pay)(const char *id);
    int (*expire)(dueq_message *timeout);
    void (*disconnect)(void);
} Recipe;

extern const Recipe one_commit, three_steps;

/* open.c: picks the recipe that the store allows. dueq's ordinary handles may cross a fork, but the
 * shop's own connection may not, so each process connects for itself. */
#define TIMEOUTS "order-timeouts"
extern const Recipe *recipe;
extern dueq_queue *timeouts;

void shop_open(const char *url);
void shop_connect(void);
void shop_disconnect(void);
int shop_is_settled(void);
void shop_close(void);

/* table.c: the shop's own tables. Its threads share one connection, and take turns at it. */
#define PENDING "paid_ms IS NULL AND expired_ms IS NULL"

void table_open(const char *url); /* creates them too */
int table_is_empty(void);
void table_lock(void);
void table_unlock(void);
char *table_served(int count); /* for each customer, whether they have an order */
int table_report(const Customer *customers, int count);
long long now_ms(void);

#endif
