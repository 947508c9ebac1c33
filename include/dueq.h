/*
 * dueq: queues, timeouts and order numbers for C services.
 *
 * This header is the reference manual. It is generated from src/ffi by `make headers`.
 *
 * Results   A call that returns int returns a status. DUEQ_OK is 0. From -1 to -19 are ordinary
 *           outcomes, which each call lists. From -20 down are failures, which dueq_last_error()
 *           explains. A bad argument is DUEQ_INVALID. A call that reaches a store may also give
 *           DUEQ_UNAVAILABLE, DUEQ_IN_DOUBT, DUEQ_DENIED, DUEQ_SCHEMA or DUEQ_STORE.
 *           Unless the status is DUEQ_OK, a handle output is NULL and other outputs are untouched.
 * Memory    Arguments are copied: nothing that you pass is kept. Free each handle with its own
 *           _free call, after its last use. Any order will do, and freeing NULL does nothing.
 * Options   An options pointer may be NULL. Otherwise zero the struct and set `size` to its sizeof.
 *           A zero field means its default.
 * Time      Times are in milliseconds. Timeouts are as in poll(): 0 never waits and a negative one
 *           waits for ever. A negative delay means now.
 * Blocking  A call that reaches a store blocks for one round trip, at most the store's timeout_ms.
 *           Other calls block only where they say so.
 * Threads   Every handle may be shared between threads.
 * Signals   The _close calls may be made from a signal handler; no others may. A signal that you
 *           handle neither fails a call nor shortens a wait. No call raises SIGPIPE.
 * Fork      Store, queue and order handles work on both sides of fork(), which waits for round
 *           trips in flight. Messages belong to the process that received them.
 */

#ifndef DUEQ_H
#define DUEQ_H

#include <stddef.h>
#include <stdint.h>

#define DUEQ_VERSION_MAJOR 0
#define DUEQ_VERSION_MINOR 1
#define DUEQ_VERSION_PATCH 0
#define DUEQ_VERSION "0.1.0"

/*
 Success.
 */
#define DUEQ_OK 0

/*
 Nothing could be taken in time.
 */
#define DUEQ_EMPTY -1

/*
 No room came free in time.
 */
#define DUEQ_FULL -2

/*
 The handle has been closed.
 */
#define DUEQ_CLOSED -3

/*
 No such key or ticket.
 */
#define DUEQ_NOT_FOUND -4

/*
 A stored message already has this key.
 */
#define DUEQ_DUPLICATE -5

/*
 The message has been leased, and nothing changed.
 */
#define DUEQ_TOO_LATE -6

/*
 The delivery has ended or another receive took the message, and nothing changed.
 */
#define DUEQ_LEASE_LOST -7

/*
 A bad argument. This status and those below it are failures.
 */
#define DUEQ_INVALID -20

/*
 An argument is past a stated limit.
 */
#define DUEQ_TOO_LARGE -21

/*
 The year has no order numbers left.
 */
#define DUEQ_EXHAUSTED -22

/*
 An allocation failed.
 */
#define DUEQ_NO_MEMORY -23

/*
 This build or this store cannot do that.
 */
#define DUEQ_UNSUPPORTED -24

/*
 The store's schema is missing, newer or not dueq's.
 */
#define DUEQ_SCHEMA -25

/*
 The store was not reached: nothing happened.
 */
#define DUEQ_UNAVAILABLE -26

/*
 The answer was lost: it may have happened.
 */
#define DUEQ_IN_DOUBT -27

/*
 A wrong password or a missing permission.
 */
#define DUEQ_DENIED -28

/*
 The store refused the call for another reason, such as a full disk: nothing happened.
 */
#define DUEQ_STORE -29

/*
 The object was inherited across fork() and belongs to the parent.
 */
#define DUEQ_FORKED -30

/*
 A fault in dueq. Please report it.
 */
#define DUEQ_INTERNAL -31

/*
 A timeout that never ends.
 */
#define DUEQ_FOREVER -1

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/*
 Returns the name of a status, such as "DUEQ_EMPTY", or "DUEQ_UNKNOWN". The string is static.
 */
const char *dueq_status_name(int status);

/*
 Returns this thread's last failure in words, or "" if it has had none; never NULL. Success and
 ordinary outcomes leave it alone. The library owns the string, which lasts until this thread's
 next failure.
 */
const char *dueq_last_error(void);

/*
 Returns the version of the linked library, in the form of DUEQ_VERSION. The string is static.
 */
const char *dueq_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* DUEQ_H */
