//! Order numbers on an `order_sequence` that other services use too.

use crate::support::sql::{Session, Sql};
use crate::support::{Target, in_threads};
use dueq::{Orders, OrdersOptions, StoreOptions};

/// What the other services do.
fn optimistic_loop(session: &Session, year: i16) -> u32 {
    loop {
        let [read] = &session
            .run(&format!("SELECT sequence_id FROM order_sequence WHERE sequence_key = '{year}'"))
            [..]
        else {
            let _ = session.try_run(&format!("INSERT INTO order_sequence VALUES ('{year}', 1)"));
            continue;
        };
        let update = format!(
            "UPDATE order_sequence SET sequence_id = sequence_id + 1 WHERE sequence_key = '{year}' AND sequence_id = {read}"
        );
        if session.change(&update) == 1 {
            return read.parse().unwrap();
        }
    }
}

cases! {
    on Sql;

    fn dueq_never_collides_with_the_optimistic_loop(sql) {
        let sql = sql.blank();
        let text = sql.pick("NVARCHAR(20)", "VARCHAR(20) CHARACTER SET gbk");
        sql.session().run(&format!("CREATE TABLE order_sequence (sequence_key {text} NOT NULL UNIQUE, sequence_id INT)"));
        let sql = sql.migrated();
        let open = |optimistic| {
            let store = sql.store_with(&StoreOptions { optimistic, ..StoreOptions::default() });
            Orders::open(&store, &OrdersOptions::default()).unwrap()
        };
        let year = open(false).year();
        for start in [None, Some(5000)] {
            sql.set_counter(year, start);
            let handles = [open(false), open(true)];
            let issued = in_threads(6, |index| {
                let session = sql.session();
                let next = |_| match handles.get(index % 3) {
                    Some(orders) => orders.next("1", "110100", "0001").unwrap().sequence(),
                    None => optimistic_loop(&session, year),
                };
                (0..100).map(next).collect::<Vec<_>>()
            });
            let (mut issued, first) = (issued.concat(), start.unwrap_or(1) as u32);
            issued.sort_unstable();
            assert!(issued.into_iter().eq(first..first + 600));
        }
    }

    fn a_table_with_no_unique_key_is_refused(sql) {
        let create = "CREATE TABLE order_sequence (sequence_key VARCHAR(9) NOT NULL, sequence_id INT NOT NULL, UNIQUE (sequence_key, sequence_id))";
        let sql = sql.blank();
        sql.session().run(create);
        assert_fails!(sql.migrate(), Schema, "unique key on sequence_key");

        sql.session().run("DROP TABLE order_sequence");
        drop(sql.migrate().unwrap());
        sql.session().run("DROP TABLE order_sequence");
        sql.session().run(create);
        assert_fails!(Orders::open(&sql.store(), &OrdersOptions::default()), Schema, "unique key on sequence_key");
    }
}
