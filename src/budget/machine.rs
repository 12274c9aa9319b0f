//! Asks the system about memory.

use std::sync::atomic::{AtomicU64, Ordering};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

static LAST_FREE: AtomicU64 = AtomicU64::new(u64::MAX);

/// Asks the system, which reads files, so a frame must not call it.
pub fn measure() {
    LAST_FREE.store(free(), Ordering::Relaxed);
}

/// The bytes that this process could still take when that was last measured.
pub fn last_free() -> u64 {
    LAST_FREE.load(Ordering::Relaxed)
}

/// Where the system does not say, there is no limit.
fn free() -> u64 {
    let Ok(mut system) = System::new() else {
        return u64::MAX;
    };
    system.refresh_memory();
    if system.total_memory() == 0 {
        return u64::MAX;
    }
    // A little swapping lets a scene through; a lot would freeze the machine.
    let swap = system.free_swap().min(system.total_memory() / 4);
    let free = system.available_memory() + swap;
    if cfg!(target_os = "linux") {
        free.min(free_within_linux_limits(&mut system))
    } else {
        free
    }
}

pub fn held_by_this_process() -> u64 {
    System::new()
        .ok()
        .and_then(|mut system| this_process(&mut system).map(Process::memory))
        .unwrap_or(0)
}

/// What the process's control group and `ulimit -v` leave.
fn free_within_linux_limits(system: &mut System) -> u64 {
    let total = system.total_memory();
    let whole_system = system.cgroup_limits();
    let process = this_process(system);
    let group = process
        .and_then(Process::cgroup_limits)
        .or(whole_system)
        .filter(|group| group.total_memory < total);
    // A group's own figure for what is free counts cached files as taken, though they give way.
    let in_group = group.map(|group| group.total_memory.saturating_sub(group.rss));
    let addressable = process
        .zip(address_space_limit())
        .map(|(process, limit)| limit.saturating_sub(process.virtual_memory()));
    in_group
        .into_iter()
        .chain(addressable)
        .min()
        .unwrap_or(u64::MAX)
}

fn this_process(system: &mut System) -> Option<&Process> {
    let pid = Pid::from_u32(std::process::id());
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    system.process(pid)
}

fn address_space_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let values = limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?;
    values.split_whitespace().next()?.parse().ok()
}
