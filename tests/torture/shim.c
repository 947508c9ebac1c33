/* Preloaded into clients and servers: a disk that fails, and a wall clock that lies.
 *
 * SHIM_CONTROL   a file of two int64_t, which the harness rewrites: the disk's fault, and the
 *                seconds to add to the clock
 * SHIM_SKEW      if set, this process's clock obeys the file, plus this many seconds
 * SHIM_POWER     if set, each sync of a file leaves a copy of it, FILE.synced: all that a power
 *                cut would be sure to spare */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { HEALTHY, FULL, READ_ONLY, SYNC_FAILS };

static const volatile struct { int64_t disk, clock; } *control;
static int (*real_clock_gettime)(clockid_t, struct timespec *);
static const char *skew;

__attribute__((constructor)) static void start(void)
{
    int file = open(getenv("SHIM_CONTROL"), O_RDONLY);
    control = mmap(NULL, sizeof *control, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    skew = getenv("SHIM_SKEW");
    real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
}

static void path_of(int file, char path[PATH_MAX])
{
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = '\0';
}

static int is_data(const char *path)
{
    return strstr(path, "/dueq.db") || strstr(path, ".aof") || strstr(path, "/ib_logfile") || strstr(path, ".ibd");
}

static int suffers(int fault, int file, int error)
{
    char path[PATH_MAX];
    if (!control || control->disk != fault)
        return 0;
    path_of(file, path);
    errno = error;
    return is_data(path);
}

static int cannot_write(int file)
{
    return suffers(FULL, file, ENOSPC) || suffers(READ_ONLY, file, EROFS);
}

ssize_t write(int file, const void *bytes, size_t count)
{
    return cannot_write(file) ? -1 : syscall(SYS_write, file, bytes, count);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset)
{
    return cannot_write(file) ? -1 : syscall(SYS_pwrite64, file, bytes, count, offset);
}

int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (control && control->disk == READ_ONLY && (flags & O_ACCMODE) != O_RDONLY && is_data(path))
        return errno = EROFS, -1;
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

/* Copies through the caller's own descriptor, since closing another would drop its locks. */
static void keep_synced_copy(int file)
{
    char path[PATH_MAX], next[PATH_MAX + 16], synced[PATH_MAX + 16];
    off_t offset = 0;

    path_of(file, path);
    if (!getenv("SHIM_POWER") || !is_data(path))
        return;
    snprintf(next, sizeof next, "%s.next", path);
    snprintf(synced, sizeof synced, "%s.synced", path);
    int turn = open(getenv("SHIM_CONTROL"), O_RDONLY);
    flock(turn, LOCK_EX);
    int copy = open(next, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    while (sendfile(copy, file, &offset, 1 << 30) > 0) {}
    close(copy);
    rename(next, synced);
    close(turn);
}

static int sync_by(long call, int file)
{
    if (suffers(SYNC_FAILS, file, EIO))
        return -1;
    keep_synced_copy(file);
    return (int)syscall(call, file);
}

int fsync(int file)
{
    return sync_by(SYS_fsync, file);
}

int fdatasync(int file)
{
    return sync_by(SYS_fdatasync, file);
}

int unlink(const char *path)
{
    char synced[PATH_MAX + 16];
    snprintf(synced, sizeof synced, "%s.synced", path);
    if (is_data(path))
        unlinkat(AT_FDCWD, synced, 0);
    return unlinkat(AT_FDCWD, path, 0);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    int result = real_clock_gettime ? real_clock_gettime(clock, time) : (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME && skew)
        time->tv_sec += control->clock + atol(skew);
    return result;
}
