//! Races between two statements of a T-SQL procedure. Each case puts the other party's write into the script at that point.

use crate::conformance::take_all;
use crate::support::Target;
use crate::support::sql::Sql;
use dueq::Due;

cases! {
    on Sql;

    fn a_message_whose_lease_begins_and_lapses_during_a_claim_is_given_once(sql) {
        let sql = sql.blank();
        let (script, between_searches) = (sql.dialect.schema_script(false), "SET @found += @@ROWCOUNT;");
        let lapse = "UPDATE dbo.dueq_message SET phase = 1, attempts = 1, token = 7 WHERE phase = 0;";
        assert!(script.contains(between_searches));
        sql.run_script(&script.replacen(between_searches, &format!("{between_searches} {lapse}"), 1));
        let queue = sql.open("queue");
        queue.send(b"once", None, Due::NOW).unwrap();
        assert_eq!(take_all(&queue).0, ["once"]);
    }
}
