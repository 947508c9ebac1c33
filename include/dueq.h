/*
 * dueq: queues, timeouts and order numbers for C services.
 *
 * This header is the reference manual. It is generated from src/ffi by `make headers`.
 *
 * Results   A call that returns int returns a status. DUEQ_OK is 0. From -1 to -19 are ordinary
 *           outcomes, which each call lists. From -20 down are failures, which dueq_last_error()
 *           explains. A bad argument is DUEQ_INVALID. A call that reaches a store may also give
 *           DUEQ_UNAVAILABLE, DUEQ_IN_DOUBT, DUEQ_DENIED, DUEQ_SCHEMA or DUEQ_STORE.
 *           Unless a call succeeds or says otherwise, a handle output is NULL and other outputs
 *           are untouched.
 * Memory    Arguments are copied: nothing that you pass is kept. Free each handle with its own
 *           _free call, after its last use. Any order will do, and freeing NULL does nothing.
 * Options   An options pointer may be NULL. Otherwise zero the struct and set `size` to its sizeof.
 *           A zero field means its default.
 * Time      Times are in milliseconds. Timeouts are as in poll(): 0 never waits and a negative one
 *           waits for ever. A negative delay means now.
 * Blocking  A call that reaches a store blocks for one round trip, at most the store's timeout_ms.
 *           Other calls block only where they say so.
 * Threads   Every handle may be shared between threads. No call is a cancellation point.
 * Signals   The _close calls may be made from a signal handler; no others may. A signal that you
 *           handle neither fails a call nor shortens a wait. No call raises SIGPIPE.
 * Fork      Store, queue, order and sequence handles work on both sides of fork(), which waits for
 *           round trips in flight, but for a server only a second. Messages, workers, feeds and
 *           a dueq_async belong to the process that made them.
 */

#ifndef DUEQ_H
#define DUEQ_H

#include <stddef.h>
#include <stdint.h>

#define DUEQ_VERSION_MAJOR 0
#define DUEQ_VERSION_MINOR 2
#define DUEQ_VERSION_PATCH 0
#define DUEQ_VERSION "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

/* ==== Statuses ================================================================================ */

/* Success. */
#define DUEQ_OK 0

/* Nothing could be taken in time. */
#define DUEQ_EMPTY (-1)

/* No room came free in time. */
#define DUEQ_FULL (-2)

/* The handle has been closed. */
#define DUEQ_CLOSED (-3)

/* No such key or ticket. */
#define DUEQ_NOT_FOUND (-4)

/* A stored message already has this key. */
#define DUEQ_DUPLICATE (-5)

/* The message has been leased, and nothing changed. */
#define DUEQ_TOO_LATE (-6)

/* The delivery has ended or another receive took the message, and nothing changed. */
#define DUEQ_LEASE_LOST (-7)

/* Stopping has begun, and has not ended in time. */
#define DUEQ_BUSY (-8)

/* Only a log hears this: a callback has run past max_run_ms. */
#define DUEQ_OVERRAN (-9)

/* Only a log hears this: a message has become dead. */
#define DUEQ_DIED (-10)

/* A bad argument. This status and those below it are failures. */
#define DUEQ_INVALID (-20)

/* An argument is past a stated limit. */
#define DUEQ_TOO_LARGE (-21)

/* The sequence has no numbers left under its present key. */
#define DUEQ_EXHAUSTED (-22)

/* An allocation failed. */
#define DUEQ_NO_MEMORY (-23)

/* This build or this store cannot do that. */
#define DUEQ_UNSUPPORTED (-24)

/* The store's schema is missing, newer or not dueq's. */
#define DUEQ_SCHEMA (-25)

/* The store was not reached: nothing happened. */
#define DUEQ_UNAVAILABLE (-26)

/* The answer was lost: it may have happened. */
#define DUEQ_IN_DOUBT (-27)

/* A wrong password or a missing permission. */
#define DUEQ_DENIED (-28)

/* The store refused the call for another reason, such as a full disk: nothing happened. */
#define DUEQ_STORE (-29)

/* The object was inherited across fork() and belongs to the parent. */
#define DUEQ_FORKED (-30)

/* A fault in dueq. Please report it. */
#define DUEQ_INTERNAL (-31)

/* Your transaction on a joined store is lost, as in a deadlock. Roll back, and do all of it again. */
#define DUEQ_ABORTED (-32)

/* A timeout or a pause that never ends. */
#define DUEQ_FOREVER (-1)

/* Returns the name of a status, such as "DUEQ_EMPTY", or "DUEQ_UNKNOWN". The string is static. */
const char *dueq_status_name(int status);

/* Returns this thread's last failure in words, or "" if it has had none; never NULL. Success and
 * ordinary outcomes leave it alone. The library owns the string, which lasts until this thread's
 * next failure. */
const char *dueq_last_error(void);

/* Returns the version of the linked library, in the form of DUEQ_VERSION. The string is static. */
const char *dueq_version(void);

/* ==== Ring buffer ============================================================================= */

/* A flag for dueq_ring_new(): the caller promises one producer thread and one consumer thread. */
#define DUEQ_RING_SPSC 1

/* A bounded queue of fixed-size items, copied in and out, with one first-in first-out order
 * across all threads. Waiters spin briefly, then sleep. Even with timeout 0, a call may wait for
 * another thread's unfinished copy. */
typedef struct dueq_ring dueq_ring;

/* Makes a ring for exactly `capacity` items of `item_size` bytes; both must be at least 1.
 * Free it with dueq_ring_free(). Returns DUEQ_OK, DUEQ_TOO_LARGE or DUEQ_NO_MEMORY. */
int dueq_ring_new(size_t capacity, size_t item_size, uint32_t flags, dueq_ring **ring);

/* Copies `*item` in, waiting up to `timeout_ms` for room.
 * Returns DUEQ_OK, DUEQ_FULL or DUEQ_CLOSED. */
int dueq_ring_push(dueq_ring *ring, const void *item, int64_t timeout_ms);

/* Moves the oldest item to `*item`, waiting up to `timeout_ms` for one.
 * Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once the ring is closed and drained. */
int dueq_ring_pop(dueq_ring *ring, void *item, int64_t timeout_ms);

/* Waits up to `timeout_ms` for room for one item, then copies in as many of the `count` items as
 * fit and sets `*pushed`. A `count` of 0 succeeds at once.
 * Returns DUEQ_OK, DUEQ_FULL or DUEQ_CLOSED. */
int dueq_ring_push_many(dueq_ring *ring,
                        const void *items,
                        size_t count,
                        int64_t timeout_ms,
                        size_t *pushed);

/* Waits up to `timeout_ms` for one item, then moves up to `max` to `items` and sets `*popped`.
 * A `max` of 0 succeeds at once.
 * Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once the ring is closed and drained. */
int dueq_ring_pop_many(dueq_ring *ring,
                       void *items,
                       size_t max,
                       int64_t timeout_ms,
                       size_t *popped);

/* Returns how many items the ring holds, or 0 for NULL. Other threads may change that at once. */
size_t dueq_ring_len(const dueq_ring *ring);

/* Ends pushes and wakes every waiter. Pops drain what is left. Safe in a signal handler. */
void dueq_ring_close(dueq_ring *ring);

/* Frees the ring and any items in it. */
void dueq_ring_free(dueq_ring *ring);

/* ==== Delay queue ============================================================================= */

/* A flag for dueq_delay_drain(): also remove items that are not yet due, as if cancelled. */
#define DUEQ_DRAIN_ALL 1

/* Holds fixed-size items in this process until they fall due, on the monotonic clock. They come
 * out by due time, then in order of insertion, and never early. */
typedef struct dueq_delay dueq_delay;

/* Makes a delay queue for items of `item_size` bytes, at least 1. It grows as needed.
 * Free it with dueq_delay_free(). Returns DUEQ_OK or DUEQ_TOO_LARGE. */
int dueq_delay_new(size_t item_size, dueq_delay **delay);

/* Copies `*item` in, to fall due in `delay_ms`. Unless `ticket` is NULL, it receives a number,
 * never 0, that names this item and no other. Returns DUEQ_OK, DUEQ_CLOSED or DUEQ_NO_MEMORY. */
int dueq_delay_add(dueq_delay *delay, const void *item, int64_t delay_ms, uint64_t *ticket);

/* Moves the first item to `*item`, waiting up to `timeout_ms` for one to be due.
 * Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED if the queue is closed and nothing is due. */
int dueq_delay_take(dueq_delay *delay, void *item, int64_t timeout_ms);

/* Removes an item and, unless `item` is NULL, copies it there. It needs no search.
 * Returns DUEQ_OK, or DUEQ_NOT_FOUND if the item was already taken or cancelled. */
int dueq_delay_cancel(dueq_delay *delay, uint64_t ticket, void *item);

/* Makes an item fall due `delay_ms` from now. Its ticket stays good.
 * Returns DUEQ_OK, DUEQ_NOT_FOUND or DUEQ_CLOSED. */
int dueq_delay_reschedule(dueq_delay *delay, uint64_t ticket, int64_t delay_ms);

/* Copies the first item, due or not, and leaves it there. `*due_in_ms` is 0 if it is due.
 * Either output may be NULL. Returns DUEQ_OK or DUEQ_EMPTY. */
int dueq_delay_peek(dueq_delay *delay, void *item, int64_t *due_in_ms);

/* Moves up to `max` due items to `items`, in order and without waiting, and sets `*drained`,
 * which may be 0. `due_in_ms` is NULL, or has room for `max` values and receives the time that
 * each item had left. It works on a closed queue too. Returns DUEQ_OK. */
int dueq_delay_drain(dueq_delay *delay,
                     void *items,
                     size_t max,
                     uint32_t flags,
                     int64_t *due_in_ms,
                     size_t *drained);

/* Gives a descriptor for an event loop to poll for reading. When it is ready, call
 * dueq_delay_take() with timeout 0 until DUEQ_EMPTY. The queue owns it: neither read nor close it.
 * After fork(), a child must ask for its own. Returns DUEQ_OK or DUEQ_NO_MEMORY. */
int dueq_delay_fd(dueq_delay *delay, int *fd);

/* Returns how many items the queue holds, due or not, or 0 for NULL. */
size_t dueq_delay_len(const dueq_delay *delay);

/* Ends adding and rescheduling, and wakes every waiter. Items stay, to be taken when due,
 * cancelled or drained. Safe in a signal handler. */
void dueq_delay_close(dueq_delay *delay);

/* Frees the queue and any items in it. */
void dueq_delay_free(dueq_delay *delay);

/* ==== Stores ================================================================================== */

/* A store flag: at open, create, upgrade or repair the schema, however long that takes. On Redis
 * it also creates the order counters. Counters that were lost then restart at 1, so it is for
 * set-up and not for every start of a service. SQLite needs it only for a repair. */
#define DUEQ_STORE_MIGRATE 1

/* A store flag: queues may lose their last writes if the store crashes. Counters stay synced. */
#define DUEQ_STORE_RELAXED 2

/* A store flag: reserve order numbers on a SQL server by compare-and-set, not by row lock. */
#define DUEQ_STORE_OPTIMISTIC 4

/* A place where queues and order numbers live, and a pool of connections to it. */
typedef struct dueq_store dueq_store;

typedef struct dueq_store_options {
    /* sizeof(dueq_store_options). */
    size_t size;
    /* DUEQ_STORE_ flags. */
    uint32_t flags;
    /* The most connections at once. One to a server is closed after 3 idle seconds. Default: 8. */
    uint32_t max_connections;
    /* Bounds each round trip, with its reconnections and retries; negative for no bound.
     * Default: 10000. */
    int64_t timeout_ms;
} dueq_store_options;

/* Opens "sqlite:PATH", "odbc:CONNECTION STRING" or "redis://...", and connects once to check it.
 * A missing SQLite file is created. Free the store with dueq_store_free().
 * Returns DUEQ_OK, or DUEQ_UNSUPPORTED for a store that this build lacks or that is not durable. */
int dueq_store_open(const char *url,
                    const dueq_store_options *options,
                    dueq_store **store);

/* Frees the handle. Its connections close once the messages and handles that came from it are freed. */
void dueq_store_free(dueq_store *store);

/* Adds `value` to the classic queue table of a SQL server, through its enqueue procedure.
 * Returns DUEQ_OK, or DUEQ_UNSUPPORTED on other stores. */
int dueq_sql_enqueue(dueq_store *store, int value);

/* Moves the oldest value of the classic queue table to `*value`. It does not wait for one.
 * Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_UNSUPPORTED on other stores. */
int dueq_sql_dequeue(dueq_store *store, int *value);

/* ==== Durable queue =========================================================================== */

/* One delivery of a message: allocated by the library, and read-only. Its pointers last until
 * dueq_message_free().
 *
 * A delivery stays good, even past its lease and after dueq_queue_close(), until it is ended or
 * another receive takes the message. From then on calls through it return DUEQ_LEASE_LOST and
 * change nothing. Otherwise they return DUEQ_OK, or DUEQ_FORKED in a child that inherited it. */
typedef struct dueq_message {
    /* Never reused within its queue. */
    uint64_t id;
    /* Followed by a zero byte that body_len does not count. */
    const void *body;
    size_t body_len;
    /* NULL if it has none. */
    const char *key;
    int64_t due_unix_ms;
    /* 1 on the first delivery. In workers and feeds it can be one above max_attempts after a crash. */
    uint32_t attempt;
    /* With `id`, it names this delivery to the public procedures of a SQL server. */
    uint64_t receipt;
    /* The name of its queue. */
    const char *queue;
    /* NULL if it has none. */
    const char *group;
    /* Why its last attempt failed: the reason given to dueq_fail(), or that the lease lapsed. May be NULL. */
    const char *reason;
    int32_t priority;
} dueq_message;

/* Ends the delivery as done: removes the message. */
int dueq_ack(dueq_message *message);

/* Acknowledges up to DUEQ_MAX_BATCH messages of one queue in one commit. Returns DUEQ_OK, or
 * DUEQ_LEASE_LOST if that is the status of any, in which case the others are still acknowledged.
 * With either, `results` receives the status of each, unless it is NULL. */
int dueq_ack_many(dueq_message *const *messages, size_t count, int *results);

/* Ends the delivery as failed: the message comes again in `delay_ms`, or is dead if this was its
 * last attempt. */
int dueq_retry(dueq_message *message, int64_t delay_ms);

/* As dueq_retry(), with the wait that the handle's retry schedule has for this attempt. `reason` may be
 * NULL, or up to DUEQ_MAX_REASON bytes that the next delivery and lists show. */
int dueq_fail(dueq_message *message,
              const char *reason);

/* Ends the delivery by handing the message back, to come again in `delay_ms`. The attempt is not counted. */
int dueq_defer(dueq_message *message,
               int64_t delay_ms);

/* Ends the delivery by handing the message back now. The attempt is not counted. */
int dueq_release(dueq_message *message);

/* Acknowledges the message and, in the same step, sends its key and body again, due at
 * `unix_ms`. The new message has a new id and no attempts, and can be cancelled. It has the same
 * priority, and goes to the end of the same group. */
int dueq_repeat_at(dueq_message *message, int64_t unix_ms);

/* Ends the delivery by making the message dead. `reason` may be NULL, or up to DUEQ_MAX_REASON
 * bytes to keep with it. */
int dueq_bury(dueq_message *message, const char *reason);

/* Makes the lease end `lease_ms` from now. The delivery goes on. No lease lasts for ever, so a
 * negative `lease_ms` is DUEQ_INVALID. */
int dueq_extend(dueq_message *message, int64_t lease_ms);

/* Frees the memory, and does not reach the store. If the delivery was not ended, the message comes
 * again when its lease lapses. */
void dueq_message_free(dueq_message *message);

/* The most bytes in a body, and in all the bodies of a batch. Past this and the next five limits,
 * a call returns DUEQ_TOO_LARGE at once. */
#define DUEQ_MAX_BODY 8388608

/* The most bytes in a key, and in the name of a group. */
#define DUEQ_MAX_KEY 255

/* The most bytes in the name of a queue or a schedule. */
#define DUEQ_MAX_NAME 128

/* The most bytes in the reason for a failure or a burial. */
#define DUEQ_MAX_REASON 4096

/* The most messages in a batch. */
#define DUEQ_MAX_BATCH 256

/* The most waits in a retry schedule. */
#define DUEQ_MAX_RETRY_WAITS 256

/* A max_attempts with which no message dies unless it is buried. */
#define DUEQ_UNLIMITED 4294967295u

/* A flag for rescheduling: a message that is already due later stays as it is, with DUEQ_OK. */
#define DUEQ_ONLY_LATER 1

/* A flag for rescheduling: it also moves a message that is waiting to come again, as to send it
 * again now. That keeps its attempts and its due_unix_ms. */
#define DUEQ_EVEN_RETRYING 2

/* A handle on a queue, which is shared by all that open the same store and name. Delivery is
 * at least once and never early, by the store's clock. Names and keys compare byte for byte, and
 * may not be empty. A due time past the year 9999 is DUEQ_INVALID. */
typedef struct dueq_queue dueq_queue;

/* How this handle receives. Other handles need not agree. */
typedef struct dueq_queue_options {
    /* sizeof(dueq_queue_options). */
    size_t size;
    /* How long a received message stays hidden from others. Default: 30000. */
    int64_t lease_ms;
    /* A message is dead once this many deliveries have failed or lapsed. Workers and feeds let no
     * lapse kill a message until they have handled it alone. Default: 20. */
    uint32_t max_attempts;
    /* The retry schedule of dueq_fail(), workers and feeds: the waits after a message's first, second
     * and later attempts. The last one repeats. Default: a wait that doubles from 1 s to 1 h, with jitter. */
    const int64_t *retry_ms;
    size_t retry_count;
} dueq_queue_options;

/* Makes a handle, without reaching the store: a queue exists once it is sent to.
 * Free it with dueq_queue_free(). Returns DUEQ_OK. */
int dueq_queue_open(dueq_store *store,
                    const char *name,
                    const dueq_queue_options *options,
                    dueq_queue **queue);

/* Leases the visible message with the highest priority, and then the least (visible time, id), waiting
 * up to `timeout_ms` for one. The visible time is its due time, lease end or retry time. End the
 * delivery, for example with dueq_ack(), and then free it with dueq_message_free().
 * Returns DUEQ_OK, DUEQ_EMPTY or DUEQ_CLOSED. */
int dueq_receive(dueq_queue *queue,
                 int64_t timeout_ms,
                 dueq_message **message);

/* Waits up to `timeout_ms` for one message, then leases up to `max` in order and sets `*received`.
 * It stops early once their bodies reach DUEQ_MAX_BODY together. Free each one.
 * Returns DUEQ_OK, DUEQ_EMPTY or DUEQ_CLOSED. */
int dueq_receive_many(dueq_queue *queue,
                      int64_t timeout_ms,
                      dueq_message **messages,
                      size_t max,
                      size_t *received);

/* Withdraws a message. Against a receive, exactly one wins. Returns
 *   DUEQ_OK:        it is removed, and was never leased;
 *   DUEQ_TOO_LATE:  it has been leased, and nothing changed;
 *   DUEQ_NOT_FOUND: it was never sent, or is already cancelled or acknowledged. */
int dueq_cancel(dueq_queue *queue, const char *key);

/* Removes a message whatever its state. Returns DUEQ_OK or DUEQ_NOT_FOUND. */
int dueq_delete(dueq_queue *queue, const char *key);

/* Makes a message fall due `delay_ms` from now. `flags` may hold DUEQ_ONLY_LATER and DUEQ_EVEN_RETRYING.
 * Returns DUEQ_OK, DUEQ_TOO_LATE or DUEQ_NOT_FOUND, as dueq_cancel() does. */
int dueq_reschedule(dueq_queue *queue,
                    const char *key,
                    int64_t delay_ms,
                    uint32_t flags);

/* As dueq_reschedule(), to a Unix time. */
int dueq_reschedule_at(dueq_queue *queue, const char *key, int64_t unix_ms, uint32_t flags);

/* Makes sends and receives through this handle return DUEQ_CLOSED, and wakes those that wait.
 * Its other calls, its deliveries and other handles go on working. Safe in a signal handler. */
void dueq_queue_close(dueq_queue *queue);

/* Frees the handle. The messages stay in the store. */
void dueq_queue_free(dueq_queue *queue);

/* Priorities go from minus this to this. */
#define DUEQ_MAX_PRIORITY 3

/* A flag for sending: a stored message with the same key gets the new body and due time, and keeps
 * its id, group and priority. If it was ever leased, its status is DUEQ_TOO_LATE. It needs a key. */
#define DUEQ_REPLACE 1

/* One message for dueq_send_many(), dueq_send_with() or dueq_async_send(). */
typedef struct dueq_outgoing {
    const void *body;
    size_t body_len;
    /* May be NULL. */
    const char *key;
    int64_t delay_ms;
    /* Unless 0, the due time, in place of delay_ms. */
    int64_t unix_ms;
} dueq_outgoing;

/* They hold for every message of the call. */
typedef struct dueq_send_options {
    /* sizeof(dueq_send_options). */
    size_t size;
    /* Up to DUEQ_MAX_KEY bytes. The messages of one group are delivered one at a time, in the order in
     * which their sends committed. Each waits until the one before is acknowledged, cancelled or
     * removed, so one that is delayed, retrying or dead holds its group. Default: none. */
    const char *group;
    /* Of the visible messages, those of higher priority are delivered first. Default: 0. */
    int32_t priority;
    /* 0 or DUEQ_REPLACE. */
    uint32_t flags;
} dueq_send_options;

/* Stores a message that falls due in `delay_ms`. `key` may be NULL, and so may an empty `body`.
 * Returns DUEQ_OK once the store has synced it to disk, DUEQ_DUPLICATE if a stored message has
 * this key, or DUEQ_CLOSED. */
int dueq_send(dueq_queue *queue,
              const void *body,
              size_t body_len,
              const char *key,
              int64_t delay_ms);

/* As dueq_send(), for a message that falls due at a Unix time. */
int dueq_send_at(dueq_queue *queue,
                 const void *body,
                 size_t body_len,
                 const char *key,
                 int64_t unix_ms);

/* Stores up to DUEQ_MAX_BATCH messages in one commit, in order. Returns DUEQ_OK, DUEQ_CLOSED, or
 * DUEQ_DUPLICATE if that is the status of any, in which case the others are still stored.
 * With DUEQ_OK or DUEQ_DUPLICATE, `results` receives the status of each, unless it is NULL. */
int dueq_send_many(dueq_queue *queue,
                   const dueq_outgoing *messages,
                   size_t count,
                   int *results);

/* As dueq_send_many(), with a group, a priority or DUEQ_REPLACE. With that flag it gives
 * DUEQ_TOO_LATE in place of DUEQ_DUPLICATE. */
int dueq_send_with(dueq_queue *queue,
                   const dueq_outgoing *messages,
                   size_t count,
                   const dueq_send_options *options,
                   int *results);

/* Stops deliveries from the queue, on every host, for `duration_ms`, or with DUEQ_FOREVER until
 * dueq_queue_resume(). It replaces any earlier pause. Sends go on, and so do the deliveries that have
 * begun, such as those that a feed has prefetched. Returns DUEQ_OK. */
int dueq_queue_pause(dueq_queue *queue,
                     int64_t duration_ms);

/* Ends a pause. Returns DUEQ_OK, also if there is none. */
int dueq_queue_resume(dueq_queue *queue);

/* Allows all the queue's receivers together `count` deliveries in a window of `per_ms`. A window begins
 * with a delivery, so up to twice as many can fall on the two sides of its end. A `count` of 0 removes
 * the limit. Setting it again does not start a new window. Returns DUEQ_OK. */
int dueq_queue_limit(dueq_queue *queue,
                     uint32_t count,
                     int64_t per_ms);

/* Puts one message with this body on the queue for each time of `cron`, due at that time. `cron` has
 * five fields, or six with seconds first. `time_zone` is an IANA name, or NULL for this system's.
 * Every host may declare it at each start: that changes nothing unless the rule or the body differs.
 * The queue's receivers send the runs, so times that pass while nobody receives give one run.
 * A run has a key such as "dueq:NAME@2027-01-31T01:00:00Z". Returns DUEQ_OK. */
int dueq_schedule(dueq_queue *queue,
                  const char *name,
                  const char *cron,
                  const char *time_zone,
                  const void *body,
                  size_t body_len);

/* Removes a schedule, and its runs that have not been delivered. Returns DUEQ_OK or DUEQ_NOT_FOUND. */
int dueq_unschedule(dueq_queue *queue, const char *name);

/* A message's state: a receive would take it. */
#define DUEQ_READY 1

/* A message's state: its due time or retry time is still to come. */
#define DUEQ_DELAYED 2

/* A message's state: a receiver holds it. */
#define DUEQ_LEASED 3

/* A message's state: it was buried, or its last attempt failed or lapsed. It keeps its key. */
#define DUEQ_DEAD 4

/* A message's state: it waits for an earlier message of its group. */
#define DUEQ_BEHIND 5

/* How many messages a queue has in each state, and what holds its deliveries back. */
typedef struct dueq_stats {
    /* Set this to sizeof(dueq_stats) before the call. */
    size_t size;
    uint64_t ready;
    uint64_t delayed;
    uint64_t leased;
    uint64_t dead;
    /* How long the oldest ready message has been due, or 0 if none is ready. */
    int64_t oldest_ready_age_ms;
    uint64_t behind;
    /* How long ago the oldest leased message was received, or 0 if none is leased. */
    int64_t oldest_lease_age_ms;
    /* When its pause ends: 0 if it is not paused, and DUEQ_FOREVER if only dueq_queue_resume() ends it. */
    int64_t paused_until_unix_ms;
    /* Both are 0 if it has no limit. */
    uint64_t limit_count;
    int64_t limit_per_ms;
} dueq_stats;

/* A stored message as it was when looked at: allocated by the library, and read-only. Its pointers
 * last until dueq_entry_free(). Looking never leases or changes a message. */
typedef struct dueq_entry {
    uint64_t id;
    /* NULL in a list. Otherwise followed by a zero byte that body_len does not count. */
    const void *body;
    size_t body_len;
    /* NULL if it has none. */
    const char *key;
    /* Why its last attempt failed: the reason that it was failed or buried with, or that its lease
     * lapsed. May be NULL. */
    const char *reason;
    int64_t due_unix_ms;
    /* Its due time, lease end, retry time or time of death. */
    int64_t visible_unix_ms;
    /* Deliveries so far. */
    uint32_t attempts;
    /* DUEQ_READY, DUEQ_DELAYED, DUEQ_LEASED, DUEQ_DEAD or DUEQ_BEHIND. */
    int state;
    /* NULL if it has none. */
    const char *group;
    /* If it is behind, the id of the first message of its group. Otherwise 0. */
    uint64_t behind_id;
    int32_t priority;
} dueq_entry;

/* Counts the messages. On a SQL store this takes longer as the backlog grows. Returns DUEQ_OK. */
int dueq_queue_stats(dueq_queue *queue, dueq_stats *stats);

/* Lists up to `max` messages in `state`, at most DUEQ_MAX_BATCH, in order of (visible time, id),
 * and sets `*listed`. `after` is NULL for the first page, and the last entry of a page for the
 * next. Free each entry. Returns DUEQ_OK, also when there are none. */
int dueq_queue_list(dueq_queue *queue,
                    int state,
                    const dueq_entry *after,
                    dueq_entry **entries,
                    size_t max,
                    size_t *listed);

/* Looks at one message, with its body: by `key`, or by `id` if `key` is NULL. Free the entry.
 * Returns DUEQ_OK or DUEQ_NOT_FOUND. */
int dueq_queue_find(dueq_queue *queue, const char *key, uint64_t id, dueq_entry **entry);

/* Frees the memory. The message stays in the store. */
void dueq_entry_free(dueq_entry *entry);

/* Makes one dead message ready, with no attempts counted: by `key`, or by `id` if `key` is NULL.
 * Returns DUEQ_OK, or DUEQ_NOT_FOUND if there is no such dead message. */
int dueq_redrive(dueq_queue *queue, const char *key, uint64_t id);

/* Redrives every message that is dead when the call begins, and sets `*count` unless it is NULL.
 * It works in batches, so live traffic goes on, and it leaves a locked message until last.
 * Returns DUEQ_OK, or DUEQ_IN_DOUBT if it stopped part way. */
int dueq_queue_redrive(dueq_queue *queue, uint64_t *count);

/* Removes every message that is in `state` when the call begins and stays in it, and sets `*count`
 * unless it is NULL. A message that is sent, rescheduled or delivered meanwhile is kept. It works
 * and returns as dueq_queue_redrive() does. */
int dueq_queue_purge(dueq_queue *queue, int state, uint64_t *count);

/* ==== Workers ================================================================================= */

/* An outcome: acknowledge the message. */
#define DUEQ_DONE 0

/* An outcome: it failed, as by dueq_fail(). Any value but the other two means this as well. */
#define DUEQ_RETRY 1

/* An outcome: make it dead. */
#define DUEQ_BURY 2

/* Threads that run your callback on whatever falls due, until they are stopped or their queue is
 * closed. They block asynchronous signals, but not their own faults. A callback must return: it
 * may not exit its thread or jump out. In a child that inherited them, calls return DUEQ_FORKED. */
typedef struct dueq_workers dueq_workers;

/* Handles a message, and returns an outcome. It may write a string to `reason`, which is kept
 * unless the message is done. If it ends the delivery itself, as by dueq_defer() or dueq_repeat_at(),
 * the outcome is ignored. It must neither free nor keep `message`. */
typedef int (*dueq_message_fn)(void *context,
                               dueq_message *message,
                               char *reason,
                               size_t reason_size);

/* Hears of the failure that begins an outage, of DUEQ_OK when it ends, of DUEQ_LEASE_LOST for a
 * message that may be handled twice, of DUEQ_OVERRAN, and of DUEQ_DIED for each message that these
 * workers make dead. Nothing hears of one that dies with its process. It runs on the workers' threads,
 * or on the one that extends all the leases of their store, so it should return soon. */
typedef void (*dueq_log_fn)(void *context, int status, const char *text);

typedef struct dueq_workers_options {
    /* sizeof(dueq_workers_options). */
    size_t size;
    /* At most 1024. Default: 1. */
    uint32_t threads;
    /* Default: none. */
    dueq_log_fn log;
    /* Once a callback on a durable queue has run this long, its lease is no longer extended and the log
     * hears DUEQ_OVERRAN. The callback goes on, and its message comes again when the lease lapses.
     * It fails unseen while two callbacks hang on it, or one and no other thread is free. Default: no cap. */
    int64_t max_run_ms;
} dueq_workers_options;

/* Handles an item, which lasts until it returns. */
typedef void (*dueq_item_fn)(void *context, void *item);

/* Starts threads that run `callback` on each message of a durable queue, extend its lease
 * meanwhile, and end its delivery by the outcome. They keep trying through a store's outage. With
 * several threads, a message whose lease had lapsed is handled alone, as in a dueq_feed.
 * Free them with dueq_workers_free(). Returns DUEQ_OK, or DUEQ_NO_MEMORY with no callback run. */
int dueq_queue_work(dueq_queue *queue,
                    dueq_message_fn callback,
                    void *context,
                    const dueq_workers_options *options,
                    dueq_workers **workers);

/* As dueq_queue_work(), for up to 65536 different queues of one store, with one set of threads.
 * The queues that have messages take turns, one message each. `message->queue` names the queue.
 * A queue that is closed drops out, and the workers end with the last. */
int dueq_queues_work(dueq_queue *const *queues,
                     size_t count,
                     dueq_message_fn callback,
                     void *context,
                     const dueq_workers_options *options,
                     dueq_workers **workers);

/* Starts threads that run `callback` on each item of a delay queue as it falls due.
 * Free them with dueq_workers_free(). Returns DUEQ_OK, or DUEQ_NO_MEMORY with no callback run. */
int dueq_delay_work(dueq_delay *delay,
                    dueq_item_fn callback,
                    void *context,
                    const dueq_workers_options *options,
                    dueq_workers **workers);

/* Begins to stop, without waiting: no more callbacks start, and what has not started stays in its
 * queue or is handed back. Safe in a signal handler. */
void dueq_workers_close(dueq_workers *workers);

/* As dueq_workers_close(), and waits up to `timeout_ms` for running callbacks to return and their
 * deliveries to end. From one of their own callbacks it does not wait. Returns
 *   DUEQ_OK:   every outcome has reached the store;
 *   DUEQ_BUSY: some callbacks go on, so call again, or exit and let their leases lapse;
 *   a failure: the workers have stopped, but an outcome was lost, so its message may come again. */
int dueq_workers_stop(dueq_workers *workers, int64_t timeout_ms);

/* Stops the workers, waiting for as long as that takes, and frees them. */
void dueq_workers_free(dueq_workers *workers);

/* ==== Order numbers =========================================================================== */

/* The bytes that an order number needs: 23 characters and a zero. */
#define DUEQ_ORDER_ID_SIZE 24

/* Issues order numbers: business type (1), city code (6), channel (4), year (4) and sequence (8).
 * A store has one sequence a year for all fields, from 1. No number is issued twice. */
typedef struct dueq_orders dueq_orders;

typedef struct dueq_orders_options {
    /* sizeof(dueq_orders_options). */
    size_t size;
    /* The IANA zone whose calendar gives the year, such as "Asia/Shanghai". Default: the system's. */
    const char *time_zone;
    /* Above 1, the handle reserves up to this many numbers at a time. That is faster, but numbers
     * no longer rise across processes, and those unused at exit are lost. Default: 1. */
    uint32_t max_block;
    /* The key of each year's counter, as in a dueq_sequence, such as "ORDER_%Y". It must have %Y,
     * and no %m or %d. Every service must give the same one. Default: "%Y". */
    const char *key_pattern;
} dueq_orders_options;

/* The parts of an order number. The strings end in a zero. */
typedef struct dueq_order_fields {
    char business[2];
    char city[7];
    char channel[5];
    uint32_t year;
    uint32_t sequence;
} dueq_order_fields;

/* Makes a handle, and checks the store's counter. Free it with dueq_orders_free().
 * Returns DUEQ_OK, or DUEQ_UNSUPPORTED if the store cannot keep a counter safely. */
int dueq_orders_open(dueq_store *store,
                     const dueq_orders_options *options,
                     dueq_orders **orders);

/* Writes the next number to `id`, which has room for DUEQ_ORDER_ID_SIZE bytes. The three fields
 * are ASCII letters or digits: exactly 1, 6 and 4. Returns DUEQ_OK, DUEQ_EXHAUSTED after the
 * year's 99999999th, or DUEQ_STORE if the counter has gone back, as after a restored backup. */
int dueq_orders_next(dueq_orders *orders,
                     const char *business,
                     const char *city,
                     const char *channel,
                     char *id);

/* Splits an order number. It needs no store, so it cannot tell whether that number was issued.
 * Returns DUEQ_OK, or DUEQ_INVALID if `id` has the wrong form. */
int dueq_order_split(const char *id, dueq_order_fields *fields);

/* Frees the handle. Numbers that it reserved and did not issue are never issued. */
void dueq_orders_free(dueq_orders *orders);

/* ==== Sequences =============================================================================== */

/* The bytes that the key of a sequence may need: 32 characters and a zero. */
#define DUEQ_SEQUENCE_KEY_SIZE 33

/* Issues numbers under a key that may change with the date. Each key counts from 1, and none of
 * its numbers is issued twice. */
typedef struct dueq_sequence dueq_sequence;

typedef struct dueq_sequence_options {
    /* sizeof(dueq_sequence_options). */
    size_t size;
    /* The IANA zone whose calendar gives the date, such as "Asia/Shanghai". Default: the system's. */
    const char *time_zone;
    /* The last number of each key, of at most 15 digits. Default: 2147483646, which suits an INT. */
    uint64_t last;
    /* As in dueq_orders_options. Default: 1. */
    uint32_t max_block;
} dueq_sequence_options;

/* Makes a handle. `key_pattern`, such as "invoice" or "REFUND_%Y%m%d", is printable ASCII in which
 * %Y, %m and %d stand for the date and %% for a percent sign. Free it with dueq_sequence_free().
 * Returns DUEQ_OK; DUEQ_TOO_LARGE if the key would pass 32 characters; DUEQ_SCHEMA if the store's
 * table could not hold the key or `last`, or has the key in another letter case; or
 * DUEQ_UNSUPPORTED if the store cannot keep a counter safely. */
int dueq_sequence_open(dueq_store *store,
                       const char *key_pattern,
                       const dueq_sequence_options *options,
                       dueq_sequence **sequence);

/* Writes the next number to `*number`. Unless `key` is NULL, it has room for DUEQ_SEQUENCE_KEY_SIZE
 * bytes and receives the key that the number belongs to: take any date that you print from there.
 * Returns DUEQ_OK; DUEQ_EXHAUSTED after the key's last number; DUEQ_STORE if its counter has gone back; or
 * DUEQ_SCHEMA if the key cannot start. A key that is just the year starts as that of order numbers does. */
int dueq_sequence_next(dueq_sequence *sequence,
                       uint64_t *number,
                       char *key);

/* Frees the handle. Numbers that it reserved and did not issue are never issued. */
void dueq_sequence_free(dueq_sequence *sequence);

/* ==== Event loops ============================================================================= */

/* A durable queue for an event loop. Threads of its own receive and end deliveries, and extend the
 * lease of each until it is ended or freed. Only dueq_feed_stop() and dueq_feed_free() block.
 * It receives nothing while 1024 endings, or those of 64 MiB of bodies, have not reached the store.
 * In a child that inherited it, calls return DUEQ_FORKED.
 *
 * A message whose lease had lapsed may have caused a crash, so it is given out alone. It waits
 * until your other deliveries are ended or freed, and the next waits for it. Neither waits for a
 * delivery that you have had for longer than a lease. Only such a lone delivery can die by a lapse. */
typedef struct dueq_feed dueq_feed;

/* Starts receiving, at most `prefetch` messages ahead of you: up to DUEQ_MAX_BATCH, and 1 for 0.
 * Free it with dueq_feed_free(). Returns DUEQ_OK or DUEQ_NO_MEMORY. */
int dueq_feed_new(dueq_queue *queue, size_t prefetch, dueq_feed **feed);

/* Gives a descriptor to poll for reading. When it is ready, call dueq_feed_next() until
 * DUEQ_EMPTY. The feed owns it: neither read nor close it. Returns DUEQ_OK. */
int dueq_feed_fd(dueq_feed *feed, int *fd);

/* Takes a message that has arrived. Free it with dueq_message_free(). Returns DUEQ_OK, DUEQ_EMPTY,
 * or DUEQ_CLOSED after its queue is closed. It also returns, once, the failure that began an
 * outage: log that and carry on, since the feed keeps trying. */
int dueq_feed_next(dueq_feed *feed, dueq_message **message);

/* Ends a delivery in the background, with DUEQ_DONE, DUEQ_RETRY or DUEQ_BURY. `reason` is kept
 * unless it is done, and may be NULL. You may free the message at once. If the process dies first, the
 * message comes again. Only a delivery's first ending counts. Returns DUEQ_OK; DUEQ_CLOSED once the feed
 * has stopped; or DUEQ_FULL for a message from dueq_receive(), while the feed has too many endings. */
int dueq_feed_end(dueq_feed *feed,
                  dueq_message *message,
                  int outcome,
                  const char *reason);

/* As dueq_feed_end(), to hand the message back as dueq_defer() does. */
int dueq_feed_defer(dueq_feed *feed, dueq_message *message, int64_t delay_ms);

/* Stops receiving, hands back what you have not taken, and waits up to `timeout_ms` until every
 * ending has reached the store. Returns DUEQ_OK, DUEQ_BUSY if that goes on, or the failure of an
 * ending that was given up, whose message may come again. */
int dueq_feed_stop(dueq_feed *feed, int64_t timeout_ms);

/* Stops the feed, waiting for as long as that takes, and frees it and its descriptor. */
void dueq_feed_free(dueq_feed *feed);

/* Makes calls on one store in the background. Submitting one copies its arguments and returns at
 * once, whatever the store is doing. It returns
 *   DUEQ_OK:     the call is accepted, and gets exactly one completion;
 *   DUEQ_FULL:   `max_pending` completions are yet to be taken, or 64 MiB of bodies to be sent;
 *   DUEQ_CLOSED: after dueq_async_stop(), or for a send through a queue that is closed;
 * or a failure, as for a bad argument or a handle of another store. Only DUEQ_OK leads to a completion.
 *
 * Calls on one queue take effect in the order of submission, and share commits. Their completions
 * come in that order, as do those of one orders or sequence handle. Only a call that completes with
 * DUEQ_IN_DOUBT may take effect after later ones. A call may be lost if the process ends before its
 * completion. In a child that inherited it, calls return DUEQ_FORKED. */
typedef struct dueq_async dueq_async;

/* What came of one asynchronous call. The strings are empty, and `number` is 0, unless the call gave them. */
typedef struct dueq_completion {
    /* Set this to sizeof(dueq_completion). */
    size_t size;
    /* As it was submitted. */
    void *tag;
    /* What the blocking call would have returned. */
    int status;
    char order_id[DUEQ_ORDER_ID_SIZE];
    /* A sequence's number, and the key that it belongs to. */
    uint64_t number;
    char key[DUEQ_SEQUENCE_KEY_SIZE];
} dueq_completion;

/* Starts its threads. `max_pending` is at most 1048576, and 1024 for 0. Free it with
 * dueq_async_free(). Returns DUEQ_OK or DUEQ_NO_MEMORY. */
int dueq_async_new(dueq_store *store, size_t max_pending, dueq_async **async);

/* Submits dueq_send_with(), for one message. A delay counts from when the store makes the call. */
int dueq_async_send(dueq_async *async,
                    dueq_queue *queue,
                    const dueq_outgoing *message,
                    const dueq_send_options *options,
                    void *tag);

/* Submits dueq_cancel(). */
int dueq_async_cancel(dueq_async *async, dueq_queue *queue, const char *key, void *tag);

/* Submits dueq_reschedule(). */
int dueq_async_reschedule(dueq_async *async,
                          dueq_queue *queue,
                          const char *key,
                          int64_t delay_ms,
                          uint32_t flags,
                          void *tag);

/* Submits dueq_reschedule_at(). */
int dueq_async_reschedule_at(dueq_async *async,
                             dueq_queue *queue,
                             const char *key,
                             int64_t unix_ms,
                             uint32_t flags,
                             void *tag);

/* Submits dueq_orders_next(). Its completion has the `order_id`. */
int dueq_async_order(dueq_async *async,
                     dueq_orders *orders,
                     const char *business,
                     const char *city,
                     const char *channel,
                     void *tag);

/* Submits dueq_sequence_next(). Its completion has the `number` and the `key`. */
int dueq_async_sequence(dueq_async *async, dueq_sequence *sequence, void *tag);

/* Gives a descriptor to poll for reading. When it is ready, call dueq_async_next() until
 * DUEQ_EMPTY. It belongs to `async`: neither read nor close it. Returns DUEQ_OK. */
int dueq_async_fd(dueq_async *async, int *fd);

/* Takes a completion, waiting up to `timeout_ms` for one. If its status is a failure,
 * dueq_last_error() then has the text. Returns DUEQ_OK, DUEQ_EMPTY, or DUEQ_CLOSED once it has
 * been stopped and every completion is taken. */
int dueq_async_next(dueq_async *async,
                    int64_t timeout_ms,
                    dueq_completion *completion);

/* Accepts no more calls, and waits up to `timeout_ms` until those that it has accepted have their
 * completions, which you may still take. Returns DUEQ_OK, or DUEQ_BUSY if some calls go on. */
int dueq_async_stop(dueq_async *async, int64_t timeout_ms);

/* Stops it, waiting for as long as that takes, and frees it and its descriptor. It drops no call.
 * Returns DUEQ_OK if every completion that you did not take had that status. Otherwise it returns the
 * first failure among them, with their count in dueq_last_error(), or else the first other status. */
int dueq_async_free(dueq_async *async);

/* ==== Your own transaction ==================================================================== */

/* A joined store runs on your connection and your thread. Open queue, order and sequence handles on
 * it as on any store. Their sends, cancels, reschedules and numbers commit or roll back with your open
 * transaction, so a number that is rolled back is given again. With none open, each call is atomic.
 *
 * It never ends your transaction, retries, reconnects or changes a setting, and it waits for locks as
 * long as your connection does. An ordinary outcome leaves the transaction usable. DUEQ_ABORTED says
 * that it is lost, and DUEQ_IN_DOUBT that the connection may be. Receiving, workers, feeds, deleting,
 * purging, redriving, pausing, limiting, schedules, asynchronous calls, the classic table and blocks of
 * numbers are DUEQ_UNSUPPORTED.
 *
 * The connection must be open during each call, and in no other use. It may be closed before the
 * handles are freed. A joined store belongs to the process that made it. */

struct sqlite3;

/* Joins your connection to a SQLite file that dueq_store_open() has set up. The program and dueq
 * must use one copy of SQLite. Numbers need PRAGMA synchronous = FULL, which is SQLite's default.
 * Free the store with dueq_store_free(). Returns DUEQ_OK, or DUEQ_SCHEMA if dueq's tables are missing. */
int dueq_store_join_sqlite(struct sqlite3 *db,
                           dueq_store **store);

/* As dueq_store_join_sqlite(), for your SQLHDBC to SQL Server, MySQL or MariaDB. */
int dueq_store_join_odbc(void *connection, dueq_store **store);

/* Acknowledges, in your transaction, a delivery from an ordinary handle on the same database. Your
 * work and the ack are then one commit, so the work happens exactly once. After a rollback the
 * delivery is still open. A worker's callback may call this, commit, and return DUEQ_DONE.
 * Returns DUEQ_OK, or DUEQ_LEASE_LOST, after which you roll back. */
int dueq_ack_in(dueq_store *joined, dueq_message *message);

#ifdef __cplusplus
}
#endif

#endif /* DUEQ_H */
