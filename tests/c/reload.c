/* Loads, uses and unloads the shared library again and again, on threads that outlive it. */
#include "expect.h"
#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>

#define FROM(library, function) ((__typeof__(function) *)dlsym(library, #function))

static void *load_and_unload(void *path)
{
    void *library = dlopen(path, RTLD_NOW);
    dueq_store *store;

    EXPECT(library && FROM(library, dueq_store_open)("sqlite:reload.db", NULL, &store) == DUEQ_OK);
    EXPECT(FROM(library, dueq_sql_enqueue)(store, 1) == DUEQ_UNSUPPORTED);
    FROM(library, dueq_store_free)(store);
    EXPECT(dlclose(library) == 0);
    return NULL;
}

int main(int argc, char **argv)
{
    for (int round = 0, status; round < 50; round++) {
        pthread_t thread;
        EXPECT(argc == 2 && pthread_create(&thread, NULL, load_and_unload, argv[1]) == 0);
        pthread_join(thread, NULL);
        if (fork() == 0)
            _exit(0);
        EXPECT(wait(&status) > 0 && status == 0);
    }
    return 0;
}
