//! Calls the public procedures as a program in another language does.

use crate::support::Target;
use crate::support::sql::{Session, Sql};
use dueq::Queue;
use odbc_api::{Cursor, ResultSetMetadata};

pub struct Program<'a> {
    sql: &'a Sql,
    pub session: Session,
    /// The queue's name, as a literal.
    pub queue: String,
}

pub fn hex(text: &str) -> String {
    text.bytes().fold("0x".to_owned(), |hex, byte| format!("{hex}{byte:02X}"))
}

impl<'a> Program<'a> {
    pub fn new(sql: &'a Sql, name: &str) -> (Self, Queue) {
        (Self { sql, session: sql.session(), queue: hex(name) }, sql.open(name))
    }

    /// The values of every row that it selects, then the status, and then the output `@n`.
    pub fn try_call(
        &self,
        procedure: &str,
        arguments: &str,
    ) -> Result<Vec<String>, odbc_api::Error> {
        let statements = self.sql.pick(
            vec![format!(
                "DECLARE @s INT, @n BIGINT; EXEC @s = dbo.{procedure} {arguments}; SELECT @s, @n"
            )],
            vec![
                "SET @n = NULL".into(),
                format!("CALL {procedure}({arguments}, @s)"),
                "SELECT @s, @n".into(),
            ],
        );
        let (mut values, mut bytes) = (Vec::new(), Vec::with_capacity(1 << 16));
        for statement in statements {
            let mut results = self.session.0.execute(&statement, (), None)?;
            while let Some(mut cursor) = results {
                let columns = cursor.num_result_cols()? as u16;
                while let Some(mut row) = if columns > 0 { cursor.next_row()? } else { None } {
                    for column in 1..=columns {
                        // These are a delivery's key, body, group and reason.
                        if matches!(column, 3 | 4 | 7 | 9) {
                            row.get_binary(column, &mut bytes)
                        } else {
                            row.get_text(column, &mut bytes)
                        }?;
                        values.push(String::from_utf8_lossy(&bytes).into_owned());
                    }
                }
                results = cursor.more_results()?;
            }
        }
        Ok(values)
    }

    pub fn status(&self, procedure: &str, arguments: &str) -> i32 {
        self.try_call(procedure, arguments).unwrap()[0].parse().unwrap()
    }

    /// The id and receipt as arguments, and then the key, body, attempt, due time, group, priority and reason.
    pub fn receive(&self, options: &str) -> Option<(String, Vec<String>)> {
        let values = self.try_call("dueq_receive", &format!("{}, {options}", self.queue)).unwrap();
        assert_eq!(
            values[values.len() - 2],
            if values.len() == 11 { "0" } else { "-1" },
            "{values:?}"
        );
        (values.len() == 11).then(|| (values[..2].join(", "), values[2..9].to_vec()))
    }

    pub fn next_number(&self, key: &str, last: &str) -> Result<Vec<String>, odbc_api::Error> {
        self.try_call(
            "dueq_next_number",
            &format!(
                "{}'{key}', {last}, @n {}",
                self.sql.pick("N", ""),
                self.sql.pick("OUTPUT", "")
            ),
        )
    }

    pub fn begin(&self) {
        self.session.run(self.sql.pick("BEGIN TRANSACTION", "START TRANSACTION"));
    }
}
