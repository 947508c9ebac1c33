//! Sequences of C calls, with any arguments that the header allows and handles freed in any order.
//! None may crash, leak, or give DUEQ_INTERNAL or a store's failure.
#![no_main]

extern crate dueq;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;
type Text = *const c_char;

unsafe extern "C" {
    fn dueq_ring_new(capacity: usize, item_size: usize, flags: u32, ring: *mut Handle) -> i32;
    fn dueq_ring_push_many(
        ring: Handle,
        items: *const u8,
        count: usize,
        timeout: i64,
        pushed: *mut usize,
    ) -> i32;
    fn dueq_ring_pop_many(
        ring: Handle,
        items: *mut u8,
        max: usize,
        timeout: i64,
        popped: *mut usize,
    ) -> i32;
    fn dueq_ring_push(ring: Handle, item: *const u8, timeout: i64) -> i32;
    fn dueq_ring_pop(ring: Handle, item: *mut u8, timeout: i64) -> i32;
    fn dueq_ring_close(ring: Handle);
    fn dueq_ring_free(ring: Handle);
    fn dueq_delay_new(item_size: usize, delay: *mut Handle) -> i32;
    fn dueq_delay_add(delay: Handle, item: *const u8, delay_ms: i64, ticket: *mut u64) -> i32;
    fn dueq_delay_take(delay: Handle, item: *mut u8, timeout: i64) -> i32;
    fn dueq_delay_cancel(delay: Handle, ticket: u64, item: *mut u8) -> i32;
    fn dueq_delay_reschedule(delay: Handle, ticket: u64, delay_ms: i64) -> i32;
    fn dueq_delay_drain(
        delay: Handle,
        items: *mut u8,
        max: usize,
        flags: u32,
        due: *mut i64,
        count: *mut usize,
    ) -> i32;
    fn dueq_delay_free(delay: Handle);
    fn dueq_store_open(url: Text, options: *const c_void, store: *mut Handle) -> i32;
    fn dueq_store_free(store: Handle);
    fn dueq_queue_open(
        store: Handle,
        name: Text,
        options: *const [i64; 3],
        queue: *mut Handle,
    ) -> i32;
    fn dueq_send_at(queue: Handle, body: *const u8, length: usize, key: Text, unix_ms: i64) -> i32;
    fn dueq_receive(queue: Handle, timeout: i64, message: *mut Handle) -> i32;
    fn dueq_ack(message: Handle) -> i32;
    fn dueq_release(message: Handle) -> i32;
    fn dueq_retry(message: Handle, delay_ms: i64) -> i32;
    fn dueq_extend(message: Handle, lease_ms: i64) -> i32;
    fn dueq_repeat_at(message: Handle, unix_ms: i64) -> i32;
    fn dueq_bury(message: Handle, reason: Text) -> i32;
    fn dueq_message_free(message: Handle);
    fn dueq_cancel(queue: Handle, key: Text) -> i32;
    fn dueq_reschedule(queue: Handle, key: Text, delay_ms: i64, flags: u32) -> i32;
    fn dueq_queue_redrive(queue: Handle, count: *mut u64) -> i32;
    fn dueq_queue_purge(queue: Handle, state: i32, count: *mut u64) -> i32;
    fn dueq_queue_free(queue: Handle);
}

/// One call, which uses those of these arguments that it needs.
#[derive(Arbitrary, Debug)]
struct Call {
    function: u8,
    small: u8,
    flags: u8,
    time: i64,
    text: Option<CString>,
}

/// Each is NULL or live.
#[derive(Default)]
struct Handles {
    ring: Handle,
    delay: Handle,
    store: Handle,
    queue: Handle,
    messages: [Handle; 2],
    tickets: [u64; 4],
}

/// Frees a handle, and gives its place for a new one.
unsafe fn vacate(handle: &mut Handle, free: unsafe extern "C" fn(Handle)) -> *mut Handle {
    // SAFETY: it is NULL or live, and is forgotten here.
    unsafe { free(std::mem::take(handle)) };
    handle
}

unsafe fn perform(call: &Call, held: &mut Handles, url: Text) -> i32 {
    let (small, flags, time) = (usize::from(call.small), u32::from(call.flags % 3), call.time);
    let text = call.text.as_ref().map_or(null(), |text| text.as_ptr());
    let (mut buffer, mut count) = ([0; 256 * 16], 0);
    let (items, ticket, message) =
        (buffer.as_mut_ptr(), &mut held.tickets[small % 4], &mut held.messages[small % 2]);
    let done = |_| 0;
    // SAFETY: items are under 16 bytes and counts under 256, and no call waits.
    unsafe {
        match call.function % 29 {
            0 => dueq_ring_new(
                small,
                time as usize % 16,
                flags,
                vacate(&mut held.ring, dueq_ring_free),
            ),
            1 => dueq_ring_push_many(held.ring, items, small, 0, &mut count),
            2 => dueq_ring_pop_many(held.ring, items, small, 0, &mut count),
            3 => dueq_ring_push(held.ring, items, 0),
            4 => dueq_ring_pop(held.ring, items, 0),
            5 => {
                dueq_ring_close(held.ring);
                0
            }
            6 => dueq_delay_new(small % 16, vacate(&mut held.delay, dueq_delay_free)),
            7 => dueq_delay_add(held.delay, items, time, ticket),
            8 => dueq_delay_take(held.delay, items, 0),
            9 => {
                dueq_delay_cancel(held.delay, if flags == 0 { time as u64 } else { *ticket }, items)
            }
            10 => dueq_delay_reschedule(held.delay, *ticket, time),
            11 => {
                dueq_delay_drain(held.delay, items, small, flags, [0; 256].as_mut_ptr(), &mut count)
            }
            12 => dueq_store_open(url, null(), vacate(&mut held.store, dueq_store_free)),
            13 => done(vacate(&mut held.store, dueq_store_free)),
            14 => dueq_queue_open(
                held.store,
                text,
                &[24, time, flags.into()],
                vacate(&mut held.queue, dueq_queue_free),
            ),
            15 => done(vacate(&mut held.queue, dueq_queue_free)),
            16 | 17 => dueq_send_at(held.queue, items, small, text, time),
            18 => dueq_receive(held.queue, 0, vacate(message, dueq_message_free)),
            19 => dueq_ack(*message),
            20 => dueq_release(*message),
            21 => dueq_retry(*message, time),
            22 => dueq_extend(*message, time),
            23 => dueq_repeat_at(*message, time),
            24 => dueq_bury(*message, text),
            25 => dueq_cancel(held.queue, text),
            26 => dueq_reschedule(held.queue, text, time, flags),
            27 => dueq_queue_redrive(held.queue, null_mut()),
            _ => dueq_queue_purge(held.queue, small as i32 % 6, null_mut()),
        }
    }
}

libfuzzer_sys::fuzz_target!(|calls: Vec<Call>| {
    const DUEQ_TOO_LARGE: i32 = -21;
    let directory = tempfile::TempDir::new().unwrap();
    let url = CString::new(format!("sqlite:{}/fuzz.db", directory.path().display())).unwrap();
    let mut held = Handles::default();
    // SAFETY: every handle is NULL or live.
    unsafe {
        for call in &calls {
            let status = perform(call, &mut held, url.as_ptr());
            assert!(status >= DUEQ_TOO_LARGE, "{status} from {call:?}");
        }
        dueq_store_free(held.store);
        dueq_queue_free(held.queue);
        held.messages.into_iter().for_each(|message| dueq_message_free(message));
        dueq_ring_free(held.ring);
        dueq_delay_free(held.delay);
    }
});
