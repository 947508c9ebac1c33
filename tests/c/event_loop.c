/* Feeds and the delay queue through descriptors. */
#include "expect.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>

static int is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms) == 1;
}

static void the_delay_descriptor_follows_the_first_item(void)
{
    dueq_delay *delay;
    int fd, item = 1;

    OK(dueq_delay_new(sizeof item, &delay));
    OK(dueq_delay_add(delay, &item, 3600000, NULL));
    OK(dueq_delay_fd(delay, &fd));
    EXPECT(!is_readable(fd, 20) && fcntl(fd, F_GETFD) == FD_CLOEXEC);
    OK(dueq_delay_add(delay, &item, 40, NULL));
    OK(dueq_delay_add(delay, &item, 20, NULL));
    for (int taken = 0; taken < 2;) {
        EXPECT(is_readable(fd, EVENTUALLY_MS));
        while (dueq_delay_take(delay, &item, 0) == DUEQ_OK)
            taken++;
    }
    EXPECT(!is_readable(fd, 20));
    dueq_delay_close(delay);
    EXPECT(is_readable(fd, EVENTUALLY_MS));
    dueq_delay_free(delay);
}

static void edge_triggered_epoll_serves_two_queues(dueq_store *store)
{
    enum { EACH = 60 };
    int epoll = epoll_create1(0), taken = 0, fd;
    dueq_queue *queues[2];
    dueq_feed *feeds[2];
    dueq_message *message;

    for (int i = 0; i < 2; i++) {
        queues[i] = new_queue(store, NULL);
        OK(dueq_feed_new(queues[i], i ? 16 : 0, &feeds[i]));
        OK(dueq_feed_fd(feeds[i], &fd));
        epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN | EPOLLET, {.ptr = feeds[i]}});
        for (int count = 0; count < EACH; count++)
            OK(dueq_send(queues[i], "", 0, count == 7 ? "poison" : NULL, count));
    }
    while (taken < 2 * EACH) {
        struct epoll_event event;
        EXPECT(epoll_wait(epoll, &event, 1, EVENTUALLY_MS) == 1);
        for (; dueq_feed_next(event.data.ptr, &message) == DUEQ_OK; taken++) {
            OK(dueq_feed_end(event.data.ptr, message, message->key ? DUEQ_BURY : DUEQ_DONE, "why"));
            dueq_message_free(message);
        }
    }
    EXPECT(!is_readable(fd, 20));
    dueq_queue_close(queues[1]);
    EXPECT(is_readable(fd, EVENTUALLY_MS));
    EXPECT_STATUS(dueq_feed_next(feeds[1], &message), DUEQ_CLOSED);
    for (int i = 0; i < 2; i++) {
        OK(dueq_feed_stop(feeds[i], EVENTUALLY_MS));
        EXPECT(has_counts(queues[i], 0, 0, 0, 1));
        dueq_feed_free(feeds[i]);
        dueq_queue_free(queues[i]);
    }
    close(epoll);
}

static void stopping_hands_back_what_was_not_taken(dueq_store *store)
{
    dueq_queue *queue = new_queue(store, NULL);
    dueq_message *taken, *returned;
    dueq_feed *feed;

    for (int count = 0; count < 10; count++)
        OK(dueq_send(queue, "", 0, NULL, 0));
    OK(dueq_feed_new(queue, 4, &feed));
    EVENTUALLY(dueq_feed_next(feed, &taken) == DUEQ_OK);
    EVENTUALLY(has_counts(queue, 5, 0, 5, 0));
    OK(dueq_feed_stop(feed, EVENTUALLY_MS));
    EXPECT(has_counts(queue, 9, 0, 1, 0));
    EXPECT_STATUS(dueq_feed_end(feed, taken, DUEQ_DONE, NULL), DUEQ_CLOSED);
    OK(dueq_ack(taken));
    for (int count = 0; count < 9; count++) {
        OK(dueq_receive(queue, 0, &returned));
        EXPECT(returned->attempt == 1);
        dueq_message_free(returned);
    }
    dueq_message_free(taken);
    dueq_feed_free(feed);
    dueq_queue_free(queue);
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    the_delay_descriptor_follows_the_first_item();
    edge_triggered_epoll_serves_two_queues(store);
    stopping_hands_back_what_was_not_taken(store);
    dueq_store_free(store);
    return 0;
}
