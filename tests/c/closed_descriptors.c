/* A daemon that closes every descriptor after opening its store, and then opens files of its own. */
#include "expect.h"
#include <fcntl.h>
#include <sys/stat.h>

enum { OWN_FILES = 16 };

int main(void)
{
    struct stat found;
    int own[OWN_FILES];

    /* The store must not take the number of a standard stream, to which the program may print. */
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    dueq_store *store = open_store(2, (char *[]){"", "sqlite:test.db"});
    dueq_queue *queue = new_queue(store, NULL);
    OK(dueq_send(queue, "", 0, NULL, 0));
    for (int stream = STDIN_FILENO; stream <= STDOUT_FILENO; stream++)
        EXPECT(fstat(stream, &found) < 0 || !S_ISREG(found.st_mode));

    for (int descriptor = 3; descriptor < 1000; descriptor++)
        close(descriptor);
    for (int i = 0; i < OWN_FILES; i++)
        own[i] = open("own", O_RDWR | O_CREAT, 0600);
    OK(dueq_send(queue, "", 0, NULL, 0));
    EXPECT(has_counts(queue, 2, 0, 0, 0));
    dueq_queue_free(queue);
    dueq_store_free(store);
    for (int i = 0; i < OWN_FILES; i++)
        EXPECT(fstat(own[i], &found) == 0 && found.st_size == 0);
    return 0;
}
