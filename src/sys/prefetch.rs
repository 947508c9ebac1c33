//! Asks the processor for a cache line ahead of its use. Any address will do: it is only a hint.

#[inline(always)]
#[allow(unused_variables, reason = "other processors go without")]
pub(crate) fn prefetch<const WRITE: bool>(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: these instructions access no memory and never fault.
    unsafe {
        if WRITE {
            std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        } else {
            std::arch::asm!("prefetcht0 [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        }
    }
}
