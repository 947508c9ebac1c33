//! The C interface: one file per C object, and no logic.
//!
//! Doc comments here become the header, so they speak to C programmers. The header's opening
//! states the safety contract for all of them: pointers are NULL or valid for the stated use.
//! Modules are declared in the order of the header.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod status;

/// cbindgen:ignore
mod args;
/// cbindgen:ignore
mod guard;
