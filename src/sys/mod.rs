//! Everything that depends on the operating system.

pub(crate) mod futex;
