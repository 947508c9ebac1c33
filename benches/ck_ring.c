/* Concurrency Kit's ring, for C++. Link-time optimisation inlines these, as its users would have. */
#include <ck_ring.h>
#include <stdlib.h>

struct ck_peer {
    ck_ring_t ring;
    ck_ring_buffer_t *slots;
};

struct ck_peer *ck_peer_new(unsigned capacity)
{
    struct ck_peer *peer = malloc(sizeof *peer);
    ck_ring_init(&peer->ring, capacity);
    peer->slots = calloc(capacity, sizeof *peer->slots);
    return peer;
}

void ck_peer_free(struct ck_peer *peer)
{
    free(peer->slots);
    free(peer);
}

#define CALLS(kind) \
    bool ck_peer_push_##kind(struct ck_peer *peer, uint64_t item) \
    { \
        return ck_ring_enqueue_##kind(&peer->ring, peer->slots, (void *)item); \
    } \
    bool ck_peer_pop_##kind(struct ck_peer *peer, uint64_t *item) \
    { \
        void *pointer; \
        return ck_ring_dequeue_##kind(&peer->ring, peer->slots, &pointer) && (*item = (uint64_t)pointer); \
    }

CALLS(mpmc)
CALLS(spsc)
