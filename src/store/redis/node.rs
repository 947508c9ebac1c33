//! A connection to one server. It is used alone, and under the crate's cluster client.
//!
//! It checks the server's settings, reloads lost scripts and waits for a replica. Above all, it
//! reports a lost answer to a script as doubt: given a plain I/O error, the cluster client would
//! send the script again and could store a message twice.

use super::failure;
use super::safety::Safety;
use super::scripts::{Need, SOURCES};
use redis::cluster::Connect;
use redis::{Cmd, Connection, ConnectionLike, IntoConnectionInfo, RedisResult, Value};
use std::cell::Cell;
use std::time::{Duration, Instant};

/// How long settings are trusted, which is also how soon a new replica is noticed.
const SETTINGS_LIFE: Duration = Duration::from_secs(1);

pub struct Node {
    connection: Connection,
    safety: Option<(Safety, Instant)>,
    /// How many replicas must have a write. It never falls, since a master whose replicas are
    /// leaving may be one that is being replaced.
    pub confirmations: usize,
    /// Sentinel may promote any replica that answers, even one that came after this connection.
    pub under_sentinel: bool,
    timeout: Cell<Option<Duration>>,
}

impl Node {
    pub fn safety(&mut self) -> RedisResult<&Safety> {
        let known = self.safety.take().filter(|(_, read_at)| read_at.elapsed() < SETTINGS_LIFE);
        let (safety, _) = self.safety.insert(match known {
            Some(known) => known,
            None => (Safety::read(&mut self.connection)?, Instant::now()),
        });
        let one = usize::from(safety.online_replicas > 0 || safety.demands_replica);
        let all = if self.under_sentinel { safety.prompt_replicas } else { 0 };
        self.confirmations = self.confirmations.max(one).max(all);
        Ok(safety)
    }

    pub fn into_connection(self) -> Connection {
        self.connection
    }

    fn run_script(&mut self, command: &Cmd, need: Need) -> RedisResult<Value> {
        self.safety()?.check(need)?;
        match self.try_script(command, need)? {
            Value::ServerError(error) if error.code() == "NOSCRIPT" => {
                for source in SOURCES {
                    redis::cmd("SCRIPT").arg("LOAD").arg(source).exec(&mut self.connection)?;
                }
                self.try_script(command, need)
            }
            answer => Ok(answer),
        }
    }

    fn try_script(&mut self, command: &Cmd, need: Need) -> RedisResult<Value> {
        let lost = |error| failure::in_doubt(format!("the answer was lost: {error}"));
        let waits = need == Need::Write && self.confirmations > 0;
        let mut packed = command.get_packed_command();
        if waits {
            let patience =
                self.timeout.get().map_or(0, |timeout| timeout.as_millis() as u64 / 4 + 1);
            packed.extend(
                redis::cmd("WAIT").arg(self.confirmations).arg(patience).get_packed_command(),
            );
        }
        self.connection.send_packed_command(&packed).map_err(lost)?;
        let answer = self.connection.recv_response().map_err(lost)?;
        if waits {
            let confirmed = matches!(self.connection.recv_response().map_err(lost)?, Value::Int(count) if count >= self.confirmations as i64);
            if !confirmed && !matches!(answer, Value::ServerError(_)) {
                return Err(failure::in_doubt(
                    "a replica did not confirm the write (WAIT), so a failover could lose it",
                ));
            }
        }
        Ok(answer)
    }
}

impl ConnectionLike for Node {
    fn req_command(&mut self, command: &Cmd) -> RedisResult<Value> {
        match Need::of(command) {
            Some(need) => self.run_script(command, need),
            None => self.connection.req_command(command),
        }
    }

    fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
        self.connection.req_packed_command(command)
    }

    fn req_packed_commands(
        &mut self,
        commands: &[u8],
        offset: usize,
        count: usize,
    ) -> RedisResult<Vec<Value>> {
        self.connection.req_packed_commands(commands, offset, count)
    }

    fn get_db(&self) -> i64 {
        self.connection.get_db()
    }

    fn check_connection(&mut self) -> bool {
        self.connection.check_connection()
    }

    fn is_open(&self) -> bool {
        self.connection.is_open()
    }
}

impl Connect for Node {
    /// The timeout goes on bounding reads until it is replaced, so a frozen server cannot hold up
    /// the search for a live one.
    fn connect<T: IntoConnectionInfo>(info: T, timeout: Option<Duration>) -> RedisResult<Self> {
        let connection = Connection::connect(info, timeout)?;
        let node = Self {
            connection,
            safety: None,
            confirmations: 0,
            under_sentinel: false,
            timeout: Cell::new(None),
        };
        node.set_read_timeout(timeout)?;
        node.set_write_timeout(timeout)?;
        Ok(node)
    }

    fn send_packed_command(&mut self, command: &[u8]) -> RedisResult<()> {
        self.connection.send_packed_command(command)
    }

    fn set_write_timeout(&self, timeout: Option<Duration>) -> RedisResult<()> {
        self.connection.set_write_timeout(timeout)
    }

    fn set_read_timeout(&self, timeout: Option<Duration>) -> RedisResult<()> {
        self.timeout.set(timeout);
        self.connection.set_read_timeout(timeout)
    }

    fn recv_response(&mut self) -> RedisResult<Value> {
        self.connection.recv_response()
    }
}
