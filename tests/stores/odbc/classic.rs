//! The classic queue table.

use crate::support::Target;
use crate::support::sql::Sql;
use dueq::Error;

cases! {
    on Sql;

    fn every_int_passes_in_order(sql) {
        let sql = sql.blank().migrated();
        let (store, values) = (sql.store(), [-1, 0, i32::MIN, i32::MAX, -1, 7]);
        values.iter().for_each(|&value| store.sql_enqueue(value).unwrap());
        assert_eq!(values.map(|_| store.sql_dequeue()), values.map(Ok));
        assert_eq!(store.sql_dequeue(), Err(Error::Empty));
    }

    fn the_procedures_give_a_status_apart_from_the_value(sql) {
        let sql = sql.blank().migrated();
        let session = sql.session();
        let call = |sql_server: &str, mysql| match sql.pick(None, Some(mysql)) {
            None => session.run(&format!("DECLARE @s INT, @v INT; EXEC @s = dbo.{sql_server} @v OUTPUT; SELECT @s, @v")),
            Some(call) => [call, "SELECT @s, @v"].map(|statement| session.run(statement)).concat(),
        };
        assert_eq!(call("enqueue -1,", "CALL enqueue(-1, @s, @v)"), ["0", "1"]);
        assert_eq!(call("enqueue NULL,", "CALL enqueue(NULL, @s, @v)")[0], "-1");
        assert_eq!(call("dequeue", "CALL dequeue(@v, @s)"), ["0", "-1"]);
        assert_eq!(call("dequeue", "CALL dequeue(@v, @s)")[0], "-1");
    }

    fn an_existing_table_and_its_rows_are_adopted(sql) {
        let sql = sql.blank();
        let identity = sql.pick("IDENTITY", "AUTO_INCREMENT");
        sql.session().run(&format!("CREATE TABLE queue (id INT {identity} PRIMARY KEY, value INT, timestamp DATETIME NOT NULL)"));
        sql.session().run("INSERT INTO queue (value, timestamp) VALUES (5, '20200201'), (6, '20200201')");
        let store = sql.migrate().unwrap();
        store.sql_enqueue(7).unwrap();
        assert_eq!([(); 4].map(|()| store.sql_dequeue()), [Ok(5), Ok(6), Ok(7), Err(Error::Empty)]);
    }
}
