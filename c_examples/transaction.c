/* An order row and its timeout in one commit, on the program's own ODBC connection.
 *
 * Usage: transaction "odbc:CONNECTION STRING"    (SQL Server, MySQL or MariaDB) */
#include "check.h"
#include <sql.h>
#include <sqlext.h>
#include <string.h>

static SQLHDBC db;
static int is_sql_server;

static void check_odbc(SQLRETURN result, SQLSMALLINT type, SQLHANDLE handle)
{
    SQLCHAR state[6], text[512] = "";

    if (result == SQL_ERROR) {
        SQLGetDiagRec(type, handle, 1, state, NULL, text, sizeof text, NULL);
        fprintf(stderr, "ODBC: %s\n", text);
        exit(1);
    }
}

/* Runs SQL whose one parameter, if it has any, is `id`. Gives the integer that it selects, or 0. */
static int run(const char *sql, const char *id, SQLSMALLINT type)
{
    SQLLEN length = id ? (SQLLEN)strlen(id) : 0;
    SQLINTEGER value = 0;
    SQLHSTMT statement;

    SQLAllocHandle(SQL_HANDLE_STMT, db, &statement);
    if (id)
        SQLBindParameter(statement, 1, SQL_PARAM_INPUT, type == SQL_VARBINARY ? SQL_C_BINARY : SQL_C_CHAR,
                         type, 255, 0, (SQLPOINTER)id, length, &length);
    /* A procedure's errors arrive only as its results are read. */
    for (SQLRETURN result = SQLExecDirect(statement, (SQLCHAR *)sql, SQL_NTS); result != SQL_NO_DATA;
         result = SQLMoreResults(statement)) {
        SQLSMALLINT columns = 0;
        check_odbc(result, SQL_HANDLE_STMT, statement);
        SQLNumResultCols(statement, &columns);
        if (columns > 0 && SQL_SUCCEEDED(SQLFetch(statement)))
            SQLGetData(statement, 1, SQL_C_SLONG, &value, 0, NULL);
    }
    SQLFreeHandle(SQL_HANDLE_STMT, statement);
    return value;
}

/* Gives the procedure's status: DUEQ_OK or DUEQ_DUPLICATE. */
static int send_timeout(const char *id)
{
    if (is_sql_server)
        return run("DECLARE @queue VARBINARY(128) = CAST('example-timeouts' AS VARBINARY(128)), @status INT;"
                   "EXEC @status = dbo.dueq_send @queue, ?, 0x, 100; SELECT @status", id, SQL_VARBINARY);
    run("CALL dueq_send('example-timeouts', ?, '', 100, @status)", id, SQL_VARBINARY);
    return run("SELECT @status", NULL, 0);
}

static void place(const char *id, SQLSMALLINT ending)
{
    run("INSERT INTO example_orders (id) VALUES (?)", id, SQL_VARCHAR);
    int status = send_timeout(id);
    check_odbc(SQLEndTran(SQL_HANDLE_DBC, db, ending), SQL_HANDLE_DBC, db);
    printf("%s: %s, %s\n", id, dueq_status_name(status), ending == SQL_COMMIT ? "committed" : "rolled back");
}

int main(int argc, char **argv)
{
    dueq_store_options options = {.size = sizeof options, .flags = DUEQ_STORE_MIGRATE};
    dueq_store *store;
    dueq_queue *timeouts;
    dueq_message *timeout;
    SQLHENV environment;
    char server[64] = "";

    if (argc != 2 || strncmp(argv[1], "odbc:", 5) != 0) {
        fprintf(stderr, "usage: %s \"odbc:CONNECTION STRING\"\n", argv[0]);
        return 2;
    }
    check(dueq_store_open(argv[1], &options, &store));
    check(dueq_queue_open(store, "example-timeouts", NULL, &timeouts));

    SQLAllocHandle(SQL_HANDLE_ENV, SQL_NULL_HANDLE, &environment);
    SQLSetEnvAttr(environment, SQL_ATTR_ODBC_VERSION, (SQLPOINTER)SQL_OV_ODBC3, 0);
    SQLAllocHandle(SQL_HANDLE_DBC, environment, &db);
    check_odbc(SQLDriverConnect(db, NULL, (SQLCHAR *)argv[1] + 5, SQL_NTS, NULL, 0, NULL, SQL_DRIVER_NOPROMPT),
               SQL_HANDLE_DBC, db);
    SQLGetInfo(db, SQL_DBMS_NAME, server, sizeof server, NULL);
    is_sql_server = strstr(server, "Microsoft") != NULL;
    run("DROP TABLE IF EXISTS example_orders", NULL, 0);
    run("CREATE TABLE example_orders (id VARCHAR(23) PRIMARY KEY)", NULL, 0);
    SQLSetConnectAttr(db, SQL_ATTR_AUTOCOMMIT, (SQLPOINTER)SQL_AUTOCOMMIT_OFF, 0);

    place("order-1", SQL_ROLLBACK);
    place("order-2", SQL_COMMIT);

    while (check(dueq_receive(timeouts, 1000, &timeout)) == DUEQ_OK) {
        printf("timeout for %s\n", timeout->key);
        check(dueq_ack(timeout));
        dueq_message_free(timeout);
    }

    SQLEndTran(SQL_HANDLE_DBC, db, SQL_ROLLBACK);
    SQLDisconnect(db);
    SQLFreeHandle(SQL_HANDLE_DBC, db);
    SQLFreeHandle(SQL_HANDLE_ENV, environment);
    dueq_queue_free(timeouts);
    dueq_store_free(store);
    return 0;
}
