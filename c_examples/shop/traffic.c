/* Customers to replay, read from a file or made up. */
#include "traffic.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Customer *append(Customer *customers, int *count, Customer customer)
{
    customers = realloc(customers, (size_t)(*count + 1) * sizeof customer);
    if (!customers) {
        perror("customers");
        exit(1);
    }
    customers[(*count)++] = customer;
    return customers;
}

/* One order a line: when it was placed, its six-digit city code, and the seconds until it was paid
 * or -1 for never. The first is ignored: orders are placed as fast as the store takes them. */
Customer *read_customers(const char *path, int *count)
{
    Customer *customers = NULL, customer;
    FILE *file = fopen(path, "r");
    char *line = NULL, extra;
    size_t size = 0;

    if (!file) {
        perror(path);
        exit(1);
    }
    *count = 0;
    for (int number = 1; getline(&line, &size, file) > 0; number++) {
        const char *text = line + (strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
        int fields, city;

        if (text[strspn(text, " \t\r\n")] == '\0')
            continue;
        fields = sscanf(text, "%*d %7d %9ld %c", &city, &customer.pays_after_s, &extra);
        if (fields != 2 || city < 100000 || city > 999999 || customer.pays_after_s < -1) {
            fprintf(stderr, "%s:%d: expected plain text such as \"855 510000 5\": seconds, "
                    "city code, and seconds until paid or -1\n", path, number);
            exit(1);
        }
        snprintf(customer.city, sizeof customer.city, "%d", city);
        customers = append(customers, count, customer);
    }
    free(line);
    fclose(file);
    return customers;
}

/* Most pay within minutes, a few too late, and one in seven never. */
Customer *invent_customers(int *count)
{
    Customer *customers = NULL;

    for (*count = 0; *count < 2000;) {
        Customer customer = {"110100", rand() % 600};
        if (rand() % 7 == 0)
            customer.pays_after_s = -1;
        else if (rand() % 50 == 0)
            customer.pays_after_s += 60 * 60;
        customers = append(customers, count, customer);
    }
    return customers;
}
