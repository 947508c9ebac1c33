/* Order numbers refuse a system zone that the C library would silently replace with UTC. */
#include "expect.h"

static int open_orders(dueq_store *store, const char *zone)
{
    dueq_orders *orders;

    setenv("TZ", zone, 1);
    int status = dueq_orders_open(store, NULL, &orders);
    dueq_orders_free(orders);
    return status;
}

int main(int argc, char **argv)
{
    dueq_store *store = open_store(argc, argv);

    FAILS(open_orders(store, "Asia/Shanghia"), DUEQ_INVALID, "Asia/Shanghia");
    FAILS(open_orders(store, ":/no/such/file"), DUEQ_INVALID, "correct TZ");
    OK(open_orders(store, "Asia/Tokyo"));
    /* Its offset is zero all year, as a missing zone's would be. */
    OK(open_orders(store, "Africa/Abidjan"));

    /* /etc/localtime is such a link in an image that has dropped its zone files. */
    char link[4096];
    EXPECT(getcwd(link, sizeof link - sizeof "/link") && strcat(link, "/link"));
    EXPECT(symlink("/missing/zoneinfo/Etc/UTC", link) == 0);
    OK(open_orders(store, link));
    EXPECT(unlink(link) == 0 && symlink("/missing/zoneinfo/Asia/Shanghai", link) == 0);
    FAILS(open_orders(store, link), DUEQ_INVALID, "install tzdata");

    /* The test's own directory has no zone files. */
    setenv("TZDIR", ".", 1);
    FAILS(open_orders(store, "Asia/Shanghai"), DUEQ_INVALID, "install tzdata");
    FAILS(open_orders(store, "Etc/GMT-8"), DUEQ_INVALID, "install tzdata");
    const char *need_no_file[] = {"", "UTC", "Etc/UTC", "UTC0", "CST-8", "CET-1CEST", "GMT0BST"};
    for (size_t i = 0; i < sizeof need_no_file / sizeof *need_no_file; i++)
        OK(open_orders(store, need_no_file[i]));
    dueq_store_free(store);
    return 0;
}
