//! The guest's memory, with its bounds checked.

use anyhow::{Context, Result};

const OUT_OF_BOUNDS: &str = "the guest passed an address outside its memory";

pub struct Memory<'a>(pub &'a mut [u8]);

impl Memory<'_> {
    pub fn read(&self, at: usize, length: usize) -> Result<&[u8]> {
        self.0.get(at..at + length).context(OUT_OF_BOUNDS)
    }

    pub fn read_size(&self, at: usize) -> Result<usize> {
        Ok(u32::from_le_bytes(self.read(at, 4)?.try_into()?) as usize)
    }

    pub fn write(&mut self, at: usize, bytes: &[u8]) -> Result<()> {
        self.0.get_mut(at..at + bytes.len()).context(OUT_OF_BOUNDS)?.copy_from_slice(bytes);
        Ok(())
    }
}
