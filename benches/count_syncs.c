/* Preloaded into the benchmark and its servers: counts their syncs in the file BENCH_SYNCS. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic uint64_t *count;

__attribute__((constructor)) static void map_count(void)
{
    int file = open(getenv("BENCH_SYNCS"), O_RDWR);
    count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
}

int fsync(int file)
{
    ++*count;
    return (int)syscall(SYS_fsync, file);
}

int fdatasync(int file)
{
    ++*count;
    return (int)syscall(SYS_fdatasync, file);
}
