/* Talks to the proxy that network_programs.rs puts between a test and its server. */
#ifndef PROXY_H
#define PROXY_H

#include "expect.h"

/* "silence" stalls each connection at its next packet. "break" also closes the open ones. "mend"
 * closes them, and lets new ones through. It returns once that has been done. */
static inline void tell_proxy(const char *request)
{
    char done;
    EXPECT(dprintf(STDOUT_FILENO, "%s\n", request) > 0 && read(STDIN_FILENO, &done, 1) == 1);
}

#endif
