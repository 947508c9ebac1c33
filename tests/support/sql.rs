//! SQL servers: a throwaway MariaDB, or one that the environment names. Tests make their own
//! databases on it, and drop them.

use super::{Own, Server, Target, eventually, free_port, unique_name};
use dueq::{Dialect, Store, StoreOptions};
use odbc_api::{ConnectionOptions, Cursor};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

pub struct Sql {
    pub dialect: Dialect,
    /// A connection string that names no database, and may create them.
    admin: String,
    pub database: String,
    pub server: Option<Arc<Server>>,
}

pub struct Session(pub odbc_api::Connection<'static>);

impl Sql {
    pub fn start_mariadb() -> Self {
        Self::start_mariadb_with(&[])
    }

    pub fn start_mariadb_with(settings: &[&str]) -> Self {
        let (directory, port) = (TempDir::new().unwrap(), free_port());
        let data = format!("--datadir={}/data", directory.path().display());
        // A server that starts removes every temporary table there, even those of another server.
        let temporary = format!("--tmpdir={}", directory.path().display());
        let options = ["--no-defaults", &data, &temporary, "--innodb-log-file-size=64M"];
        let mut install = Command::new("mariadb-install-db");
        install.args(options).args(["--auth-root-authentication-method=normal", "--skip-test-db"]);
        let installed = install.output().expect("MariaDB is installed, as by `make test`");
        assert!(installed.status.success(), "{}", String::from_utf8_lossy(&installed.stderr));

        let mut command = Command::new("mariadbd");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap())).args(options);
        // It ignores --user unless it runs as root, which it otherwise refuses to do.
        command.args([
            "--user=root",
            "--bind-address=127.0.0.1",
            &format!("--port={port}"),
            "--socket=socket",
        ]);
        command.args(["--max-connections=500", "--max-connect-errors=1000000"]);
        // This is the default from MariaDB 11.6.2 on.
        command.arg("--loose-innodb-snapshot-isolation=ON").args(settings);
        let server = Arc::new(Server::start(command, port, directory));
        let admin = format!("Driver=MariaDB Unicode;Server=127.0.0.1;Port={port};UID=root");
        eventually("MariaDB to answer", || Session::open(&admin).is_ok());
        Self::create(Dialect::MySql, admin, Some(server)).migrated()
    }

    pub fn given(dialect: Dialect, connection_string: &str) -> Self {
        Self::create(
            dialect,
            without(connection_string.trim_start_matches("odbc:"), &["database"]),
            None,
        )
        .migrated()
    }

    /// A new database on the same server, with no schema.
    pub fn blank(&self) -> Self {
        Self::create(self.dialect, self.admin.clone(), self.server.clone())
    }

    pub fn migrated(self) -> Self {
        self.migrate().unwrap();
        self
    }

    pub fn migrate(&self) -> dueq::Result<Store> {
        let timeout = super::ms(60_000);
        Store::open(self.url(), &StoreOptions { migrate: true, timeout, ..StoreOptions::default() })
    }

    fn create(dialect: Dialect, admin: String, server: Option<Arc<Server>>) -> Self {
        let database = format!("dueq_{}", unique_name().replace('-', "_"));
        Session::open(&admin).unwrap().run(&format!("CREATE DATABASE {database}"));
        Self { dialect, admin, database, server }
    }

    pub fn session(&self) -> Session {
        Session::open(&self.url()["odbc:".len()..]).unwrap()
    }

    /// Runs a script as the server's client program would.
    pub fn run_script(&self, script: &str) {
        let script = script.replace("DELIMITER //\n", "").replace("DELIMITER ;\n", "");
        let (session, statements) = (self.session(), script.split(self.pick("\nGO\n", "//\n")));
        statements
            .filter(|statement| !statement.trim().is_empty())
            .for_each(|statement| drop(session.run(statement)));
    }

    pub fn url_as(&self, user: &str, password: &str) -> String {
        format!(
            "{};UID={user};PWD={password}",
            without(&self.url(), &["uid", "pwd", "user", "password"])
        )
    }

    pub fn is_babelfish(&self) -> bool {
        self.session().run("SELECT @@VERSION")[0].contains("Babelfish")
    }

    pub fn pick<T>(&self, sql_server: T, mysql: T) -> T {
        if self.dialect == Dialect::SqlServer { sql_server } else { mysql }
    }
}

impl Target for Sql {
    fn url(&self) -> String {
        format!("odbc:{};Database={}", self.admin, self.database)
    }

    fn set_sequence(&self, key: &str, next: Option<i64>) {
        let session = self.session();
        session.run(&format!("DELETE FROM order_sequence WHERE sequence_key = '{key}'"));
        next.inspect(|next| {
            drop(session.run(&format!("INSERT INTO order_sequence VALUES ('{key}', {next})")))
        });
    }

    fn connect(&self) -> Option<Own> {
        Some(Own::odbc(&self.url(), self.dialect))
    }

    fn server(&self) -> Option<&Server> {
        self.server.as_deref()
    }

    fn rerouted(&self, through: u16) -> (u16, String) {
        let port = loopback_port(&self.admin).unwrap();
        let url = self.url().replacen(&format!("={port}"), &format!("={through}"), 1);
        (port, url.replacen(&format!(",{port}"), &format!(",{through}"), 1))
    }
}

impl Drop for Sql {
    fn drop(&mut self) {
        if let Ok(session) = Session::open(&self.admin) {
            let _ = session.try_run(&format!("DROP DATABASE {}", self.database));
        }
    }
}

/// From `Server=127.0.0.1,PORT` or `Server=127.0.0.1;Port=PORT`.
pub fn loopback_port(connection_string: &str) -> Option<u16> {
    let (_, after) = connection_string.split_once("=127.0.0.1")?;
    after.strip_prefix(',').or(after.strip_prefix(";Port="))?.split(';').next()?.parse().ok()
}

fn without(connection_string: &str, names: &[&str]) -> String {
    let is_kept =
        |part: &&str| !names.contains(&&*part.split('=').next().unwrap().trim().to_lowercase());
    connection_string.trim_end_matches(';').split(';').filter(is_kept).collect::<Vec<_>>().join(";")
}

impl Session {
    pub fn open(connection_string: &str) -> Result<Self, odbc_api::Error> {
        // MariaDB's driver reads up to a zero, whatever length it is given.
        let terminated = format!("{connection_string}\0");
        let text = &terminated[..connection_string.len()];
        odbc_api::environment()?
            .connect_with_connection_string(text, ConnectionOptions::default())
            .map(Self)
    }

    /// The first row that the SQL selects, as text, or nothing.
    pub fn run(&self, sql: &str) -> Vec<String> {
        self.try_run(sql).unwrap_or_else(|error| panic!("{sql}: {error}"))
    }

    pub fn try_run(&self, sql: &str) -> Result<Vec<String>, odbc_api::Error> {
        let Some(mut cursor) = self.0.execute(sql, (), None)? else { return Ok(Vec::new()) };
        let columns = odbc_api::ResultSetMetadata::num_result_cols(&mut cursor)? as u16;
        let Some(mut row) = cursor.next_row()? else { return Ok(Vec::new()) };
        let mut text = Vec::new();
        (1..=columns)
            .map(|column| {
                row.get_text(column, &mut text).map(|_| String::from_utf8_lossy(&text).into())
            })
            .collect()
    }

    /// How many rows the statement changed.
    pub fn change(&self, sql: &str) -> usize {
        let mut statement = self.0.preallocate().unwrap();
        statement.execute(sql, ()).unwrap();
        statement.row_count().unwrap().unwrap_or(0)
    }
}
