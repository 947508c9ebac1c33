//! Order numbers.

use super::args::terminated;
use super::growable::{self, Growable};
use super::store::dueq_store;
use super::{args, guard};
use crate::{OrderId, Orders, OrdersOptions};
use std::ffi::{c_char, c_int};
use std::mem::offset_of;

/// The bytes that an order number needs: 23 characters and a zero.
pub const DUEQ_ORDER_ID_SIZE: usize = 24;

/// Issues order numbers: business type (1), city code (6), channel (4), year (4) and sequence (8).
/// A store has one sequence a year for all fields, from 1. No number is issued twice.
pub struct dueq_orders(pub(super) Orders);

#[repr(C)]
pub struct dueq_orders_options {
    /// sizeof(dueq_orders_options).
    pub size: usize,
    /// The IANA zone whose calendar gives the year, such as "Asia/Shanghai". Default: the system's.
    pub time_zone: *const c_char,
    /// Above 1, the handle reserves up to this many numbers at a time. That is faster, but numbers
    /// no longer rise across processes, and those unused at exit are lost. Default: 1.
    pub max_block: u32,
    /// The key of each year's counter, as in a dueq_sequence, such as "ORDER_%Y". It must have %Y,
    /// and no %m or %d. Every service must give the same one. Default: "%Y".
    pub key_pattern: *const c_char,
}

// SAFETY: it starts with its size, and its pointers may be NULL.
unsafe impl Growable for dueq_orders_options {
    const OFFSETS: &[usize] = &[
        offset_of!(Self, time_zone),
        offset_of!(Self, max_block),
        offset_of!(Self, max_block) + 4,
        offset_of!(Self, key_pattern),
    ];
}

/// The parts of an order number. The strings end in a zero.
#[repr(C)]
pub struct dueq_order_fields {
    pub business: [c_char; 2],
    pub city: [c_char; 7],
    pub channel: [c_char; 5],
    pub year: u32,
    pub sequence: u32,
}

/// Makes a handle, and checks the store's counter. Free it with dueq_orders_free().
/// Returns DUEQ_OK, or DUEQ_UNSUPPORTED if the store cannot keep a counter safely.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_orders_open(
    store: *mut dueq_store,
    options: *const dueq_orders_options,
    orders: *mut *mut dueq_orders,
) -> c_int {
    // SAFETY: the header's contract.
    unsafe {
        guard::create(orders, "orders", || {
            let (store, given) = (args::handle(store, "store")?, growable::options(options)?);
            let [time_zone, key_pattern] =
                [given.time_zone, given.key_pattern].map(|text| args::optional_text(text));
            Orders::open(
                &store.0,
                &OrdersOptions { time_zone, max_block: given.max_block, key_pattern },
            )
            .map(dueq_orders)
        })
    }
}

/// Writes the next number to `id`, which has room for DUEQ_ORDER_ID_SIZE bytes. The three fields
/// are ASCII letters or digits: exactly 1, 6 and 4. Returns DUEQ_OK, DUEQ_EXHAUSTED after the
/// year's 99999999th, or DUEQ_STORE if the counter has gone back, as after a restored backup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_orders_next(
    orders: *mut dueq_orders,
    business: *const c_char,
    city: *const c_char,
    channel: *const c_char,
    id: *mut c_char,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let orders = &args::handle(orders, "orders")?.0;
        let id = args::output(id.cast::<[c_char; DUEQ_ORDER_ID_SIZE]>(), "id")?;
        let (business, city) = (args::bytes(business, "business")?, args::bytes(city, "city")?);
        id.write(terminated(
            orders.next(business, city, args::bytes(channel, "channel")?)?.as_bytes(),
        ));
        Ok(())
    })
}

/// Splits an order number. It needs no store, so it cannot tell whether that number was issued.
/// Returns DUEQ_OK, or DUEQ_INVALID if `id` has the wrong form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_order_split(
    id: *const c_char,
    fields: *mut dueq_order_fields,
) -> c_int {
    // SAFETY: the header's contract.
    guard::status(|| unsafe {
        let id = OrderId::parse(args::bytes(id, "id")?)?;
        args::output(fields, "fields")?.write(dueq_order_fields {
            business: terminated(id.business().as_bytes()),
            city: terminated(id.city().as_bytes()),
            channel: terminated(id.channel().as_bytes()),
            year: id.year() as u32,
            sequence: id.sequence(),
        });
        Ok(())
    })
}

/// Frees the handle. Numbers that it reserved and did not issue are never issued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dueq_orders_free(orders: *mut dueq_orders) {
    // SAFETY: the header's contract.
    unsafe { guard::free(orders) }
}
