//! A queue's pause and limit, which bind every receiver.

/// At most `count` deliveries in a window of `per_ms`. A count of 0 is no limit.
///
/// A window begins with a delivery. It is over once the clock is `per_ms` away from that, in either
/// direction, so that a clock that is set back stalls nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limit {
    pub count: i64,
    pub per_ms: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting {
    pub paused_until_ms: i64,
    pub limit: Limit,
    /// The store's clock when it was read.
    pub now_ms: i64,
}
