/* A shop whose unpaid orders expire. recipe.c is the part to copy. */
#ifndef SHOP_H
#define SHOP_H

#include "../check.h"

/* Time is shrunk: a minute takes 100 ms, so an order has 3 s to be paid. */
enum { MINUTE_MS = 100, DEADLINE_MS = 30 * MINUTE_MS };

/* traffic.c: the customers. */
typedef struct {
    char city[7];
    long pays_after_s; /* -1 for never */
} Customer;

Customer *read_customers(const char *path, int *count);
Customer *invent_customers(int *count);

/* recipe.c: the three steps. Customers are known by their index. */
extern dueq_queue *timeouts;

void shop_open(const char *url); /* after table_open() */
void shop_place(int customer, const char *city, char id[DUEQ_ORDER_ID_SIZE]);
int shop_pay(const char *id);
int shop_expire(const char *id);
int shop_is_settled(void);
void shop_close(void);

/* table.c: the shop's own order table. Paying and expiring say whether they took effect. */
void table_open(const char *url);
int table_is_empty(void);
int table_has_customer(int customer);
void table_insert(const char *id, int customer, int64_t placed_ms);
int table_pay(const char *id);
int table_expire(const char *id);
int table_report(const Customer *customers, int count);
void table_close(void);
int64_t now_ms(void);

#endif
