//! Calls on the caller's own connection. They set nothing, end no transaction of the caller's and are never repeated.

use super::{Server, Settings, being_migrated, calling, dialect_of};
use crate::backend::odbc::driver::{CallersConnection, Column, Record, Session, Value};
use crate::backend::odbc::failure::Failed;
use crate::backend::sql_schema::Dialect;
use crate::sys::signal_guard::SignalGuard;
use crate::time::Deadline;
use crate::{Error, Result};
use std::sync::Arc;

const OPEN_TRANSACTIONS: &str = "SELECT @@TRANCOUNT";
const ROLLBACK_TRIES: u32 = 3;

impl Server {
    pub fn join(settings: &Arc<Settings>, connection: CallersConnection) -> Result<Self> {
        let session = Session::borrow(connection);
        let closed = |_| Error::Invalid("connection is not an open ODBC connection".into());
        Ok(Self {
            dialect: dialect_of(&session.server_name().map_err(closed)?)?,
            session,
            settings: Arc::clone(settings),
            deadline: Deadline::Never,
            was_blocked: false,
            is_pooled: false,
        })
    }

    pub fn is_joined(&self) -> bool {
        self.session.is_borrowed()
    }

    pub(super) fn call_joined(
        &mut self,
        procedure: &'static str,
        values: &[Value],
        results: &[&[Column]],
        writes: bool,
    ) -> Result<Vec<Vec<Record>>> {
        // Microsoft's driver takes a signal that the host handles for a broken link.
        let _guard = SignalGuard::new(self.session.is_microsofts);
        let call = calling(self.dialect, procedure, values.len());
        // On SQL Server many errors end a transaction, so a first result says whether there was one.
        let sql = self.dialect.pick(format!("{OPEN_TRANSACTIONS}; {call}"), call);
        let first: &[&[Column]] = self.dialect.pick(&[&[Column::Integer]], &[]);
        let outcome = self.session.call((procedure, || sql), values, &[first, results].concat());
        let unfinished = &mut self.session.unfinished;
        let told: Vec<_> =
            unfinished.drain(..first.len().min(unfinished.len())).flatten().collect();
        let had_transaction = told.first().is_some_and(|record| record.integers() != [0]);
        match self.explained(outcome, writes) {
            Ok(mut records) => Ok(records.split_off(first.len().min(records.len()))),
            Err(failed) => {
                if writes && self.dialect == Dialect::MySql {
                    self.end_own_transaction();
                }
                Err(self.explain_to_caller(failed, had_transaction))
            }
        }
    }

    /// A batch outside a transaction begins one. If that stayed open, the caller's later writes would
    /// never commit. A failure here means that the connection is gone, or that it too was killed.
    fn end_own_transaction(&mut self) {
        for _ in 0..ROLLBACK_TRIES {
            let ended = match self.query_number("SELECT @dueq_has_begun") {
                Ok(Some(1)) => ["ROLLBACK AND NO CHAIN NO RELEASE", "SET @dueq_has_begun = NULL"]
                    .iter()
                    .all(|statement| self.session.execute(statement, &[]).is_ok()),
                asked => asked.is_ok(),
            };
            if ended {
                return;
            }
        }
    }

    fn explain_to_caller(&mut self, failed: Failed, had_transaction: bool) -> Error {
        if matches!(failed.error, Error::InDoubt(_)) {
            return failed.error;
        }
        let has_aborted = failed.has_aborted
            || match self.dialect {
                Dialect::SqlServer => {
                    had_transaction && self.query_number(OPEN_TRANSACTIONS) == Ok(Some(0))
                }
                Dialect::MySql => {
                    failed.is_blocked
                        && self.query_number("SELECT @@innodb_rollback_on_timeout") == Ok(Some(1))
                }
            };
        if has_aborted {
            self.was_blocked = false;
            Error::Aborted(format!("the transaction is lost: {}", failed.error))
        } else if failed.lacks_procedure && self.is_being_migrated() == Ok(true) {
            being_migrated()
        } else {
            failed.error
        }
    }
}
