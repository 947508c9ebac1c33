/* The examples give up at the first failure. Ordinary outcomes, such as DUEQ_EMPTY, pass through. */
#ifndef CHECK_H
#define CHECK_H

#include <dueq.h>
#include <stdio.h>
#include <stdlib.h>

static inline int check(int status)
{
    if (status <= DUEQ_INVALID) {
        fprintf(stderr, "%s: %s\n", dueq_status_name(status), dueq_last_error());
        exit(1);
    }
    return status;
}

#endif
