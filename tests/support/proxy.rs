//! A TCP proxy on loopback that fails on request.

use super::{Target, free_port};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

/// What happens to the packet that a fault is set for, and to its connection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It is lost, and the connection is closed.
    Cut,
    /// Half of it arrives, and the connection is closed.
    CutMidway,
    /// It and all later ones are lost, and the connection stays open.
    Stall,
}

pub struct Proxy {
    pub url: String,
    port: u16,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// A fault, and how many packets in either direction pass before it.
    armed: Option<(Fault, usize)>,
    silent: bool,
    is_held: bool,
    latency: Duration,
    /// How many more bytes from the server pass before a cut.
    answer_bytes: Option<usize>,
    connections: Vec<Weak<[TcpStream; 2]>>,
}

impl Proxy {
    pub fn to(target: &dyn Target) -> Self {
        let port = free_port();
        let (server_port, url) = target.rerouted(port);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).unwrap();
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::downgrade(&state);
        thread::spawn(move || {
            while let (Ok((client, _)), Some(state)) = (listener.accept(), shared.upgrade()) {
                let Ok(server) = TcpStream::connect((Ipv4Addr::LOCALHOST, server_port)) else {
                    continue;
                };
                let ends = Arc::new([client, server]);
                let mut locked = state.lock().unwrap();
                locked.connections.retain(|ends| ends.strong_count() > 0);
                locked.connections.push(Arc::downgrade(&ends));
                for from in 0..2 {
                    let (ends, state) = (Arc::clone(&ends), Arc::clone(&state));
                    thread::spawn(move || forward(&ends[from], &ends[1 - from], from == 1, &state));
                }
            }
        });
        Self { url, port, state }
    }

    pub fn fail_after(&self, packets: usize, fault: Fault) {
        self.state.lock().unwrap().armed = Some((fault, packets));
    }

    pub fn cut_answers_after(&self, bytes: usize) {
        self.state.lock().unwrap().answer_bytes = Some(bytes);
    }

    #[allow(dead_code, reason = "only the fault harness asks")]
    pub fn is_armed(&self) -> bool {
        self.state.lock().unwrap().armed.is_some()
    }

    /// Withdraws a fault that has not struck, and says whether there was one.
    pub fn disarm(&self) -> bool {
        self.state.lock().unwrap().armed.take().is_some()
    }

    /// While silent, every connection that carries a packet stalls for good.
    pub fn set_silent(&self, silent: bool) {
        self.state.lock().unwrap().silent = silent;
    }

    /// Holds each packet back for this long.
    #[allow(dead_code, reason = "the fault harness does not use it")]
    pub fn set_latency(&self, latency: Duration) {
        self.state.lock().unwrap().latency = latency;
    }

    /// Passes no packet on until `during` ends, and loses none.
    #[allow(dead_code, reason = "the fault harness does not use it")]
    pub fn hold_while(&self, during: impl FnOnce()) {
        self.state.lock().unwrap().is_held = true;
        during();
        self.state.lock().unwrap().is_held = false;
    }

    pub fn connections(&self) -> usize {
        self.state.lock().unwrap().connections.iter().filter(|ends| ends.strong_count() > 0).count()
    }

    pub fn cut_all(&self) {
        for ends in self.state.lock().unwrap().connections.iter().filter_map(Weak::upgrade) {
            ends.iter().for_each(|end| drop(end.shutdown(Shutdown::Both)));
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut_all();
        self.state = Arc::default();
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

fn forward(mut from: &TcpStream, mut to: &TcpStream, is_answer: bool, state: &Mutex<State>) {
    let (mut packet, mut stalled) = (vec![0; 1 << 16], false);
    let _ = to.set_nodelay(true);
    while let Ok(length @ 1..) = from.read(&mut packet) {
        let latency = state.lock().unwrap().latency;
        thread::sleep(latency);
        while state.lock().unwrap().is_held {
            thread::sleep(super::ms(1));
        }
        if let Some(allowed) = is_answer.then(|| state.lock().unwrap().cut_within(length)).flatten()
        {
            let _ = to.write_all(&packet[..allowed]);
            break;
        }
        match state.lock().unwrap().fault_for_next_packet() {
            Some(Fault::Cut) => break,
            Some(Fault::CutMidway) if !stalled => {
                let _ = to.write_all(&packet[..length / 2]);
                break;
            }
            fault => stalled |= fault.is_some(),
        }
        if !stalled && to.write_all(&packet[..length]).is_err() {
            break;
        }
    }
    let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
}

impl State {
    fn cut_within(&mut self, length: usize) -> Option<usize> {
        let allowed = self.answer_bytes.take()?;
        self.answer_bytes = allowed.checked_sub(length);
        self.answer_bytes.is_none().then_some(allowed)
    }

    fn fault_for_next_packet(&mut self) -> Option<Fault> {
        let (fault, packets) = match self.armed.take() {
            None => return self.silent.then_some(Fault::Stall),
            Some(armed) => armed,
        };
        self.armed = packets.checked_sub(1).map(|packets| (fault, packets));
        self.armed.is_none().then_some(fault)
    }
}
