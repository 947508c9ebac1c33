//! C programs behind a network that fails.

use crate::programs::program;
use crate::support::{Fault, Proxy, Target, output_of};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

cases! {
    on dyn Target;

    fn a_peer_that_closes_during_a_large_send_raises_no_sigpipe(target) {
        for packets in [70, 100] {
            let proxy = Proxy::to(target);
            proxy.fail_after(packets, Fault::Cut);
            assert_eq!(output_of(program("tests/sigpipe", ".".as_ref()).arg(&proxy.url)), "DUEQ_IN_DOUBT\n");
        }
    }

    fn workers_and_feeds_ride_out_an_outage(target) {
        let proxy = Proxy::to(target);
        let mut outage = program("tests/outage", ".".as_ref()).arg(&proxy.url).stdout(Stdio::piped()).spawn().unwrap();
        for request in BufReader::new(outage.stdout.take().unwrap()).lines() {
            proxy.set_silent(request.unwrap() == "break");
            proxy.cut_all();
        }
        assert!(outage.wait().unwrap().success());
    }
}
