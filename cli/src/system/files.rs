//! Reads bytes, up to the limit that the manual states.

use std::fs::File;
use std::hash::{BuildHasher, Hash, RandomState};
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use super::paths::STDIN;

const MAX_MIB: u64 = 512;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new(STDIN) {
        return read_within_limit(io::stdin(), 0);
    }
    let file = File::open(path)?;
    read_within_limit(&file, file.metadata()?.len())
}

pub fn read_within_limit(input: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_MIB << 20;
    if known_size <= limit {
        let mut bytes = Vec::with_capacity(known_size as usize);
        if input.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is past the file size limit of {MAX_MIB} MiB; split it")))
}

/// Tells whether two revisions have the same content. The key is new in each run, so that no file
/// can be made to pass for another.
pub fn digest(content: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(content)
}
