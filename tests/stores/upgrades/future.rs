//! Turns a copy of the source into a made-up next revision. On every store, its messages gain a
//! field named `future`, which its sends set.

use super::tree::{Tree, replace, text};

pub fn edit(tree: &mut Tree) {
    // With the version of another build, cargo would take this one for that.
    let package = |version| format!("name = \"dueq\"\nversion = \"{version}\"");
    for file in ["Cargo.toml", "Cargo.lock"] {
        replace(tree, file, &package(env!("CARGO_PKG_VERSION")), &package("99.0.0"));
    }
    let (file, declaration) = ("src/store/contract/version.rs", "const REVISION: i64 = ");
    let source = text(tree, file);
    let (_, rest) = source.split_once(declaration).expect("the revision is declared");
    let revision = rest.split(';').next().unwrap().parse::<i64>().unwrap() + 1;
    let declared = |revision| format!("{declaration}{revision};");
    replace(tree, file, &declared(revision - 1), &declared(revision));

    edit_sqlite(tree, revision);
    edit_redis(tree);
    let (client, item) =
        ("src/backend/odbc/changes.rs", ".bytes(\"body\", body.as_bytes()).due(due)");
    replace(tree, client, item, &format!("{item}.number(\"future\", 1)"));
    edit_mysql(tree, revision);
    edit_sql_server(tree, revision);
}

fn edit_sqlite(tree: &mut Tree, revision: i64) {
    let name = format!("migrations/{revision:03}_future");
    let script = "ALTER TABLE dueq_message ADD COLUMN future INTEGER NOT NULL DEFAULT 0;";
    tree.insert(format!("src/backend/sqlite/sql/{name}.sql").into(), script.into());
    let entry = format!("    ({revision}, sql!(\"{name}\")),\n];");
    replace(tree, "src/backend/sqlite/layout.rs", "];", &entry);
    let send = "src/backend/sqlite/sql/send.sql";
    replace(tree, send, "INTO dueq_message (", "INTO dueq_message (future, ");
    replace(tree, send, "VALUES (", "VALUES (1, ");
}

fn edit_redis(tree: &mut Tree) {
    let (client, script) = ("src/backend/redis/wire.rs", "src/backend/redis/lua/changes.lua");
    let send = "\"send\", or_empty(key), body.as_bytes(), time(due)";
    replace(tree, client, send, &format!("{send}, \"future\""));
    replace(tree, script, "time_argument(), '', 0, '')", "time_argument(), '', 0, argument())");
}

fn edit_mysql(tree: &mut Tree, revision: i64) {
    let script = "-- Part: queues
        DROP PROCEDURE IF EXISTS dueq_step//
        CREATE PROCEDURE dueq_step() SQL SECURITY INVOKER
        BEGIN
            -- The column is there already.
            DECLARE CONTINUE HANDLER FOR 1060 BEGIN END;
            ALTER TABLE dueq_message ADD future INT NOT NULL DEFAULT 0;
        END//
        CALL dueq_step()//
        DROP PROCEDURE dueq_step//\n";
    tree.insert(format!("sql/mysql/migrations/{revision:03}_future.sql").into(), script.into());
    let mark = "IF NOT v_taken AND JSON_VALUE(v_item, '$.future') IS NOT NULL THEN
            UPDATE dueq_message SET future = 1 WHERE id = LAST_INSERT_ID();
        END IF;
        SET v_statuses = ";
    replace(tree, "sql/mysql/procedures/dueq_batch_send.sql", "SET v_statuses = ", mark);
}

fn edit_sql_server(tree: &mut Tree, revision: i64) {
    let script = "-- Part: queues
        IF COL_LENGTH('dbo.dueq_message', 'future') IS NULL
            ALTER TABLE dbo.dueq_message ADD future INT NOT NULL DEFAULT 0;\nGO\n";
    tree.insert(format!("sql/sqlserver/migrations/{revision:03}_future.sql").into(), script.into());
    let send = "sql/sqlserver/procedures/dueq_batch_send.sql";
    let field = "COALESCE(CAST(JSON_VALUE(item.fields, '$.future') AS INT), 0) AS future";
    replace(tree, send, "INTO dbo.dueq_message (", "INTO dbo.dueq_message (future, ");
    replace(tree, send, "SELECT @queue, ", "SELECT future, @queue, ");
    replace(tree, send, "FROM (SELECT ", &format!("FROM (SELECT {field}, "));
}
