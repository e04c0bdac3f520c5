//! The allocator, and how much memory the machine can spare.

/// Counts by size and counts of many digits allocate at every step. With this they take half to
/// two thirds of the time that they do with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Gives freed memory back to the system before it can add up to more than a memory limit.
pub fn return_promptly() {
    const MILLISECONDS: std::ffi::c_long = 10;
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, MILLISECONDS);
}

/// The bytes that are free, within a container's limit, if the system tells.
pub fn available() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.available_memory().min(allowed))
}
