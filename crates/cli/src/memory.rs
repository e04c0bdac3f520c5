//! The allocator.

/// Counts by size and counts of many digits allocate at every step. With this they take half to
/// two thirds of the time that they do with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gives freed memory back to the system before it can add up to more than a memory limit.
pub fn return_promptly() {
    const MILLISECONDS: std::ffi::c_long = 10;
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, MILLISECONDS);
}
