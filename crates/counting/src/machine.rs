//! How much memory the machine can spare.

/// The bytes that are free, within the limits of this process's own cgroups and of `ulimit -v`, if
/// the system tells.
pub fn available_memory() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new().ok()?;
    system.refresh_memory();
    let own = sysinfo::get_current_pid().ok()?;
    let only_memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, only_memory);
    // A container may hide the path of its cgroup, and show it as the root.
    let cgroups = [system.process(own).and_then(|own| own.cgroup_limits()), system.cgroup_limits()];
    let limits = cgroups.into_iter().flatten().map(|limits| limits.total_memory);
    #[cfg(unix)]
    let limits = limits.chain(rustix::process::getrlimit(rustix::process::Resource::As).current);
    Some(limits.fold(system.available_memory(), u64::min))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::read_to_string;
    use std::path::Path;

    #[test]
    fn the_available_memory_is_within_every_cgroup_above_the_process() {
        let available = super::available_memory().unwrap();
        assert!(available > 0);
        for line in read_to_string("/proc/self/cgroup").unwrap().lines() {
            let (root, file, own) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", own] => ("/sys/fs/cgroup", "memory.max", own),
                [_, "memory", own] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", own),
                _ => continue,
            };
            for group in Path::new(own).ancestors() {
                let limit = read_to_string(format!("{root}{}/{file}", group.display()));
                let limit = limit.ok().and_then(|text| text.trim().parse().ok());
                assert!(available <= limit.unwrap_or(u64::MAX), "{}", group.display());
            }
        }
    }
}
