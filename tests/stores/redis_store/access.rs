//! TLS, Unix sockets and ACL users.

use super::open;
use crate::support::redis_servers::Redis;
use crate::support::{EVENTUALLY, Target, free_port, ms, output_of};
use dueq::{Due, Queue, QueueOptions};
use std::process::Command;

fn check_works(url: &str) {
    let queue = Queue::open(&open(url).unwrap(), "queue", &QueueOptions::default()).unwrap();
    queue.send(b"", None, Due::In(ms(20))).unwrap();
    queue.receive(EVENTUALLY).unwrap().ack().unwrap();
}

cases! {
    on ();

    fn a_unix_socket_and_a_database_number(_) {
        let redis = Redis::start("unixsocket socket");
        check_works(&format!("redis+unix://{}/socket?db=3", redis.0.directory.path().display()));
        assert!(redis.ask::<String>("INFO keyspace").contains("db3:keys=1,"));
    }

    fn an_acl_user_with_the_documented_rules(_) {
        let redis = Redis::start("");
        let page = include_str!("../../../docs/redis.md");
        let rules = page.split("ACL SETUSER shop on >PASSWORD ").nth(1).unwrap().lines().next().unwrap();
        redis.tell(&format!("ACL SETUSER shop on >se/cr@t {rules}"));
        let url = |password| format!("redis://shop:{password}@127.0.0.1:{}", redis.0.port);
        check_works(&url("se%2Fcr%40t"));
        assert_eq!(redis.ask::<Vec<redis::Value>>("ACL LOG"), []);
        assert_fails!(open(&url("wrong")), Denied, "password");

        redis.tell("ACL SETUSER shop resetchannels");
        check_works(&url("se%2Fcr%40t"));
        redis.tell("ACL SETUSER shop -zadd");
        let queue = Queue::open(&open(&url("se%2Fcr%40t")).unwrap(), "queue", &QueueOptions::default()).unwrap();
        match queue.send(b"", Some(b"key"), Due::NOW) {
            Err(dueq::Error::Denied(_)) => assert_eq!(redis.ask::<u8>("DBSIZE"), 1),
            on_redis_6 => assert_fails!(on_redis_6, InDoubt, "can't run"),
        }
        redis.tell("ACL SETUSER default resetpass >other");
        assert_fails!(open(&redis.url()), Denied, "password");
    }

    fn tls_is_verified(_) {
        let (directory, port) = (tempfile::TempDir::new().unwrap(), free_port());
        let openssl = |words: &str| output_of(Command::new("openssl").args(words.split(' ')).current_dir(&directory));
        let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
        openssl(&format!("{new} -subj /CN=ca -keyout ca.key -out ca.pem"));
        openssl(&format!(
            "{new} -subj /CN=leaf -keyout leaf.key -out leaf.pem -CA ca.pem -CAkey ca.key \
             -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
        ));
        let files = directory.path().display();
        let _redis = Redis::start(&format!(
            "tls-port {port}\ntls-cert-file {files}/leaf.pem\ntls-key-file {files}/leaf.key\ntls-ca-cert-file {files}/ca.pem"
        ));
        let client = format!("cert={files}/leaf.pem&key={files}/leaf.key");
        check_works(&format!("rediss://127.0.0.1:{port}?{client}&cacert={files}/ca.pem"));
        assert_fails!(open(&format!("rediss://127.0.0.1:{port}?{client}")), Unavailable, "certificate");
        assert_fails!(open(&format!("rediss://localhost:{port}?{client}&cacert={files}/ca.pem")), Unavailable, "certificate");
    }
}
