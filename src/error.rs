//! Every way in which a call can end without success.

/// The result of any dueq call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An ordinary outcome or a failure. Each variant is one C status.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing could be taken in time.
    #[error("nothing is ready")]
    Empty,
    /// No room came free in time.
    #[error("there is no room")]
    Full,
    /// The handle has been closed.
    #[error("it has been closed")]
    Closed,
    /// No such key or ticket.
    #[error("no such message")]
    NotFound,
    /// A stored message already has this key.
    #[error("a message with this key is already stored")]
    Duplicate,
    /// The message has been leased.
    #[error("too late: the message has been delivered")]
    TooLate,
    /// The delivery has ended, or another receive took the message.
    #[error("the delivery has ended")]
    LeaseLost,
    /// Stopping has begun, and has not ended in time.
    #[error("it is still at work")]
    Busy,
    /// For a log: a handler has run for too long, and its lease is no longer extended.
    #[error("{0}")]
    Overran(String),
    /// For a log: a message has become dead.
    #[error("{0}")]
    Died(String),
    /// A bad argument.
    #[error("{0}")]
    Invalid(String),
    /// An argument past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// The sequence has no numbers left under its present key.
    #[error("{0}")]
    Exhausted(String),
    /// An allocation failed.
    #[error("{0}")]
    NoMemory(String),
    /// This build or this store cannot do that.
    #[error("{0}")]
    Unsupported(String),
    /// The store's schema is missing, newer or not ours.
    #[error("{0}")]
    Schema(String),
    /// The store was not reached: nothing happened.
    #[error("{0}")]
    Unavailable(String),
    /// The answer was lost: the call may have taken effect.
    #[error("{0}")]
    InDoubt(String),
    /// A wrong password or a missing permission.
    #[error("{0}")]
    Denied(String),
    /// The store refused the call for another reason: nothing happened.
    #[error("{0}")]
    Store(String),
    /// The object belongs to the parent process.
    #[error("{0}")]
    Forked(String),
    /// The caller's transaction is lost, as in a deadlock, and must be rolled back.
    #[error("{0}")]
    Aborted(String),
    /// A fault in dueq.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    /// False for the ordinary outcomes, such as `Empty`.
    pub fn is_failure(&self) -> bool {
        use Error::*;
        !matches!(
            self,
            Empty
                | Full
                | Closed
                | NotFound
                | Duplicate
                | TooLate
                | LeaseLost
                | Busy
                | Overran(_)
                | Died(_)
        )
    }

    /// Puts `context` before the text of a failure.
    pub(crate) fn within(mut self, context: &str) -> Self {
        use Error::*;
        if let Invalid(text) | TooLarge(text) | Exhausted(text) | NoMemory(text)
        | Unsupported(text) | Schema(text) | Unavailable(text) | InDoubt(text)
        | Denied(text) | Store(text) | Forked(text) | Aborted(text) | Internal(text) = &mut self
        {
            *text = format!("{context}: {text}");
        }
        self
    }

    /// Describes a caught panic.
    pub(crate) fn from_panic(panic: Box<dyn std::any::Any + Send>) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Self::Internal(text.unwrap_or("a panic").to_owned())
    }
}

/// An empty vector with room for `capacity` items, for sizes that the caller chose.
pub(crate) fn try_vec<T>(capacity: usize, what: &str) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    vec.try_reserve_exact(capacity)
        .map_err(|_| Error::NoMemory(format!("out of memory for {what}")))?;
    Ok(vec)
}
