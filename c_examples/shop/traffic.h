/* Customers to replay. */
#ifndef TRAFFIC_H
#define TRAFFIC_H

typedef struct {
    char city[7];
    long pays_after_s; /* -1 for never */
} Customer;

Customer *read_customers(const char *path, int *count);
Customer *invent_customers(int *count);

#endif
