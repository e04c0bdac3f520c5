//! The pool of threads, within the address space that `ulimit -v` or a scheduler allows.

/// Recursive searches go as deep as a dense graph has vertices. Only touched pages cost memory.
const STACK_BYTES: usize = 64 << 20;
/// Rather than make stacks smaller than this, start fewer threads.
const LEAST_STACK_BYTES: usize = 16 << 20;
/// Stacks may take one part in so many of a limited address space.
const STACK_SHARE: usize = 8;

/// Starts the global pool, and gives its number of threads.
pub fn start(wanted: usize) -> Result<usize, rayon::ThreadPoolBuildError> {
    let limit = address_space();
    if limit.is_some() {
        share_one_c_heap();
    }
    let room = limit.map_or(usize::MAX, |limit| limit / STACK_SHARE);
    let threads = wanted.min(room / LEAST_STACK_BYTES).max(1);
    let stack = (room / threads).clamp(LEAST_STACK_BYTES, STACK_BYTES);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(stack).build_global()?;
    Ok(threads)
}

#[cfg(unix)]
fn address_space() -> Option<usize> {
    use rustix::process::{Resource, getrlimit};

    let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    limits.into_iter().flatten().min()?.try_into().ok()
}

#[cfg(not(unix))]
fn address_space() -> Option<usize> {
    None
}

/// glibc reserves 64 MiB for each thread that calls its allocator, as every new thread does once.
#[allow(unsafe_code)]
fn share_one_c_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a number, before any other thread starts.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
