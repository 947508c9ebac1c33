/* Lets a test choose what happens while a checkpoint pauses. */
#ifndef CHECKPOINT_PAUSES_H
#define CHECKPOINT_PAUSES_H

/* The WAL-reset bug strikes if the log starts afresh once a checkpoint has read its header. */
enum moment { BEFORE, HEADER_READ, AFTER };

/* It sleeps, unless a test replaces it. */
extern void (*pause_checkpoint)(enum moment);

#endif
