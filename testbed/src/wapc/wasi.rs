//! The few WASI functions that a policy calls: the clock, hash seeds and an empty environment.

use std::hash::{BuildHasher, RandomState};
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};

use super::memory::Memory;

pub fn call(name: &str, arguments: &[usize], mut memory: Memory) -> Result<()> {
    match (name, arguments) {
        ("clock_time_get", &[_clock, time]) => {
            memory.write(time, &u64::try_from(UNIX_EPOCH.elapsed()?.as_nanos())?.to_le_bytes())
        }
        ("random_get", &[at, length]) => {
            let seed = RandomState::new();
            memory.write(at, &(0..length).map(|index| seed.hash_one(index) as u8).collect::<Vec<_>>())
        }
        ("environ_sizes_get", sizes) => sizes.iter().try_for_each(|at| memory.write(*at, &[0; 4])),
        ("environ_get" | "sched_yield", _) => Ok(()),
        // The real host shares its output with the guest, so only a panic has a reason to print.
        ("fd_write", &[_descriptor, vectors, ..]) => {
            let text = memory.read(memory.read_size(vectors)?, memory.read_size(vectors + 4)?)?;
            bail!("the module printed: {}", String::from_utf8_lossy(text).trim())
        }
        _ => bail!("the module called WASI's {name}, which the testbed does not provide"),
    }
}
