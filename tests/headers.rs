//! The committed headers are the ones that the source generates.

use std::{env, fs, path::Path};

fn assert_current(generated: &str, committed: &str) {
    let generated = fs::read_to_string(Path::new(env!("OUT_DIR")).join(generated)).unwrap();
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join(committed);
    if env::var_os("DUEQ_UPDATE_HEADERS").is_some() {
        fs::write(&committed, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(&committed).unwrap() == generated,
        "{} is stale: run `make headers`",
        committed.display()
    );
}

#[test]
fn main_header_is_current() {
    assert_current("dueq.h", "include/dueq.h");
}

#[test]
fn classic_header_is_current() {
    assert_current("queue.h", "include/dueq/queue.h");
}
