/* An ODBC driver that installs a SIGPIPE handler as it logs in, as MySQL's does, and then fails. */
#include <signal.h>
#include <sql.h>
#include <sqlext.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* The program that loads this driver defines it. */
void during_login(void);

static void on_sigpipe(int number) {}

SQLRETURN SQLAllocHandle(SQLSMALLINT type, SQLHANDLE parent, SQLHANDLE *handle)
{
    static int nothing;
    *handle = &nothing;
    return SQL_SUCCESS;
}

SQLRETURN SQLFreeHandle(SQLSMALLINT type, SQLHANDLE handle)
{
    return SQL_SUCCESS;
}

SQLRETURN SQLDriverConnect(SQLHDBC connection, SQLHWND window, SQLCHAR *in, SQLSMALLINT in_length,
                           SQLCHAR *out, SQLSMALLINT out_size, SQLSMALLINT *out_length,
                           SQLUSMALLINT completion)
{
    signal(SIGPIPE, on_sigpipe);
    during_login();
    return SQL_ERROR;
}
