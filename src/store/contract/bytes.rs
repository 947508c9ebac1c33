//! The user's bytes, checked against their limits once, at the edge.

use crate::error::try_vec;
use crate::{Error, Result};
use std::ffi::{CStr, CString};
use std::sync::Arc;

/// The most bytes in a body, and in all the bodies of one batch.
pub const MAX_BODY: usize = 8 << 20;
/// The most bytes in a key, and in the name of a group.
pub const MAX_KEY: usize = 255;
/// The most bytes in the name of a queue or a schedule.
pub const MAX_NAME: usize = 128;
/// The most bytes in the reason for a failure or a burial.
pub const MAX_REASON: usize = 4096;

pub(crate) type Key = Label<MAX_KEY>;
pub(crate) type Group = Label<MAX_KEY>;
pub(crate) type QueueName = Label<MAX_NAME>;
pub(crate) type Reason = Label<MAX_REASON>;

/// From 1 to `MAX` bytes, none of them zero, in no particular encoding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label<const MAX: usize>(Arc<CStr>);

impl<const MAX: usize> Label<MAX> {
    /// `name` is the argument to blame.
    pub fn new(bytes: &[u8], name: &str) -> Result<Self> {
        check_size(bytes.len(), MAX, name)?;
        match CString::new(bytes) {
            Ok(text) if text.is_empty() => Err(Error::Invalid(format!("{name} is empty"))),
            Ok(text) => Ok(Self(text.into())),
            Err(_) => Err(Error::Invalid(format!("{name} contains a zero byte"))),
        }
    }

    /// No bytes mean that there is none.
    pub fn optional(bytes: &[u8], name: &str) -> Result<Option<Self>> {
        (!bytes.is_empty()).then(|| Self::new(bytes, name)).transpose()
    }

    /// As `optional`, for bytes that were read back from a store.
    pub fn stored(bytes: &[u8]) -> Result<Option<Self>> {
        Self::optional(bytes, "a stored label").map_err(|error| Error::Store(error.to_string()))
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.to_bytes()
    }

    pub fn as_c_str(&self) -> &CStr {
        &self.0
    }
}

/// A message's bytes. A zero follows them in memory, so that C can read a text body as a string.
#[derive(Clone, Debug)]
pub(crate) struct Body(Arc<Vec<u8>>);

impl Body {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let mut copy = try_vec(bytes.len() + 1, "a body")?;
        copy.extend_from_slice(bytes);
        copy.push(0);
        Ok(Self(Arc::new(copy)))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0[..self.0.len() - 1]
    }
}

pub(crate) fn check_size(size: usize, limit: usize, name: &str) -> Result<()> {
    if size > limit {
        return Err(Error::TooLarge(format!(
            "{name} is too large: {size}, and the limit is {limit}"
        )));
    }
    Ok(())
}
