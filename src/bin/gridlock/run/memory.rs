//! The memory of processes, as Linux tells it.

/// The bytes on a line such as `VmHWM:  4200 kB`, in a file of `/proc`.
fn figure(file: &str, key: &str) -> Option<u64> {
    let text = std::fs::read_to_string(file).ok()?;
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? << 10)
}

/// Whether a solver's peak may be only ours. A process starts with its parent's figure, and the
/// count has a little slack.
pub fn is_a_bound(peak: u64) -> bool {
    figure("/proc/self/status", "VmHWM:").is_some_and(|own| peak <= own + (512 << 10))
}

/// What a solver's processes hold together now, if that is over the limit.
#[cfg(target_os = "linux")]
pub fn held_beyond(limit: u64) -> Option<u64> {
    let processes = super::offspring::descendants();
    let sum = |file: &str, key: &str| {
        let held = processes.iter().filter_map(|id| figure(&format!("/proc/{id}/{file}"), key));
        Some(held.sum()).filter(|&sum| sum > limit)
    };
    // The first is quick to read, but counts a shared page for each process that has it.
    sum("status", "VmRSS:").and_then(|_| sum("smaps_rollup", "Pss:"))
}

#[cfg(not(target_os = "linux"))]
pub fn held_beyond(_: u64) -> Option<u64> {
    None
}
