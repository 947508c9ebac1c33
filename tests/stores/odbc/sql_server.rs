//! What only SQL Server itself can show, since Babelfish ignores hints and lacks these levels.

use super::program::Program;
use super::schema::use_everything;
use super::transactions::{Caller, check_commit_and_rollback};
use crate::conformance::concurrency;
use crate::support::Target;
use crate::support::sql::Sql;
use dueq::{Due, Store, StoreOptions, Timeout};

const LEVELS: [&str; 5] =
    ["READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE", "SNAPSHOT"];

fn with_option(sql: &Sql, option: &str) -> Sql {
    let sql = sql.blank().migrated();
    sql.session().run(&format!("ALTER DATABASE CURRENT SET {option} WITH ROLLBACK IMMEDIATE"));
    sql
}

fn each_snapshot_setting(sql: &Sql) -> [Sql; 2] {
    ["ON", "OFF"].map(|setting| with_option(sql, &format!("READ_COMMITTED_SNAPSHOT {setting}")))
}

cases! {
    on Sql;

    fn races_end_well_with_and_without_snapshot_reads(sql) {
        for sql in each_snapshot_setting(sql) {
            concurrency::CASES.iter().for_each(|(_, case)| case(&sql));
        }
    }

    fn the_procedures_work_at_each_isolation_level_of_the_caller(sql) {
        for sql in each_snapshot_setting(sql) {
            sql.session().run("ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON");
            for level in LEVELS {
                let (caller, queue) = Caller::new(&sql);
                caller.session.run(&format!("SET TRANSACTION ISOLATION LEVEL {level}"));
                check_commit_and_rollback(&caller, &queue);
                let classic = "DECLARE @v INT; EXEC dbo.enqueue 5; EXEC dbo.dequeue @v OUTPUT; SELECT @v";
                assert_eq!(caller.session.run(classic), ["5"], "{level}");
            }
        }
    }

    fn a_receive_passes_a_locked_row(sql) {
        for sql in each_snapshot_setting(sql) {
            let (caller, queue) = Caller::new(&sql);
            [b"locked", b"behind"].into_iter().for_each(|key| queue.send(b"", Some(key), Due::NOW).unwrap());
            caller.begin();
            caller.cancel("locked");
            assert_eq!(queue.receive(Timeout::ZERO).unwrap().key(), Some(c"behind"));
            caller.session.run("ROLLBACK");
        }
    }

    fn the_public_receive_passes_a_row_that_has_an_update_lock(sql) {
        for sql in each_snapshot_setting(sql) {
            let [(holder, queue), (receiver, _)] = [(); 2].map(|()| Program::new(&sql, "queue"));
            [b"locked", b"behind"].into_iter().for_each(|key| queue.send(b"", Some(key), Due::NOW).unwrap());
            holder.begin();
            holder.session.run(&format!("SELECT token FROM dbo.dueq_message WITH (UPDLOCK) WHERE id = {}", queue.find_key(b"locked").unwrap().id()));
            assert_eq!(receiver.receive("NULL, NULL").unwrap().1[0], "behind");
            holder.session.run("ROLLBACK");
        }
    }

    fn triggers_on_the_tables_change_nothing(sql) {
        let sql = sql.blank().migrated();
        let session = sql.session();
        session.run("CREATE TABLE dbo.audit (id INT IDENTITY(1000, 1), changed INT)");
        for table in ["dueq_message", "queue", "order_sequence"] {
            session.run(&format!(
                "CREATE TRIGGER dbo.audit_{table} ON dbo.[{table}] AFTER INSERT, UPDATE, DELETE AS \
                 INSERT INTO dbo.audit (changed) VALUES (1), (2)"
            ));
        }
        use_everything(&sql.store());
        let (caller, queue) = Caller::new(&sql);
        check_commit_and_rollback(&caller, &queue);
        assert_eq!(session.run("DECLARE @id BIGINT; EXEC dbo.enqueue 5, @id OUTPUT; SELECT @id"), ["2"]);
    }

    fn forced_delayed_durability_is_refused(sql) {
        let sql = sql.blank().migrated();
        sql.session().run("ALTER DATABASE CURRENT SET DELAYED_DURABILITY = FORCED");
        assert_fails!(Store::open(sql.url(), &StoreOptions::default()), Unsupported, "DELAYED_DURABILITY");
    }

    fn a_caller_with_the_options_of_db_library_can_send_and_cancel(sql) {
        let (caller, queue) = Caller::new(sql);
        caller.session.run("SET ANSI_NULLS, ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER OFF");
        assert_eq!([caller.send("kept"), caller.send("paid"), caller.cancel("paid")], [0, 0, 0]);
        assert_eq!(queue.stats().unwrap().ready, 1);
    }

    fn everything_works_at_compatibility_level_100(sql) {
        let sql = sql.blank();
        sql.session().run("ALTER DATABASE CURRENT SET COMPATIBILITY_LEVEL = 100");
        use_everything(&sql.migrate().unwrap());
    }
}
