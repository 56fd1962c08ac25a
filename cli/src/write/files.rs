//! Edits files in the working tree, and puts them back after a failure or an interrupt.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use foldhash::HashMap;

use super::splice::{Splice, spliced};
use crate::console::say;
use crate::git::{Repository, Tree};
use crate::manifest::Source;
use crate::system::interrupt;
use crate::system::paths::{GivenPath, WORKING_DIRECTORY, name_at, repository_around};

/// The repository to write in. None only if neither the paths nor the working directory are in one.
pub fn repository_of(paths: &[PathBuf]) -> Result<Option<Repository>> {
    let paths: Vec<_> = paths.iter().map(|path| GivenPath::new(path)).collect();
    let mut locations = paths.iter().map(|given| &given.location).chain([&*WORKING_DIRECTORY]);
    locations
        .any(|location| repository_around(location).is_some())
        .then(|| Repository::of(&paths))
        .transpose()
}

/// The files that may be written, as they were.
pub struct Files {
    /// The top of the repository. Without one, only files below the working directory are written.
    top: Option<PathBuf>,
    by_location: HashMap<Arc<Path>, Result<Arc<Original>, String>>,
}

struct Original {
    /// Its location with links resolved, so that a link stays a link.
    real: PathBuf,
    bytes: Vec<u8>,
}

/// Dropping this puts the files back, unless [`Self::keep`] is called.
#[must_use]
pub struct Edited(Vec<Arc<Original>>);

impl Files {
    pub fn new(top: Option<&Path>) -> Self {
        Self { top: top.map(Path::to_owned), by_location: HashMap::default() }
    }

    /// Why this file cannot be written, if it cannot.
    pub fn refusal(&mut self, file: &Source) -> Option<String> {
        self.original(file).err()
    }

    fn original(&mut self, file: &Source) -> Result<Arc<Original>, String> {
        let read = || {
            let original = Original::read(file, self.top.as_deref());
            original.map(Arc::new).map_err(|why| format!("{} is not written: {why}", file.name))
        };
        self.by_location.entry(file.location.clone()).or_insert_with(read).clone()
    }

    /// Writes each file once.
    pub fn edit<'s>(&mut self, splices: impl IntoIterator<Item = &'s Splice>) -> Result<Edited> {
        let mut by_file = BTreeMap::<_, (_, Vec<_>)>::new();
        for splice in splices {
            let original = self.original(&splice.file).map_err(|why| anyhow!(why))?;
            by_file
                .entry(original.real.clone().into_os_string())
                .or_insert((original, Vec::new()))
                .1
                .push(splice);
        }
        let originals: Vec<_> = by_file.values().map(|(original, _)| original.clone()).collect();
        let edited = Edited(originals.clone());
        interrupt::watch()?;
        interrupt::set_undo(Some(Box::new(move || put_back(&originals))));
        for (original, splices) in by_file.into_values() {
            let file = &splices[0].file;
            let text = spliced(&file.text, 0..file.text.len(), splices)
                .map_err(|splice| anyhow!("{}: two edits want different values there", splice.place()))?;
            let _postponed = interrupt::postpone();
            overwrite(&original.real, &encoded_like(&original.bytes, &text))
                .with_context(|| format!("cannot write {}", file.name))?;
        }
        Ok(edited)
    }
}

impl Original {
    fn read(file: &Source, top: Option<&Path>) -> Result<Self, String> {
        let is_within = |real: &PathBuf| match top {
            Some(top) => repository_around(real) == Some(top),
            None => real.starts_with(&*WORKING_DIRECTORY),
        };
        let real = Tree::Working.resolve(&file.location).found().filter(is_within).ok_or(match top {
            Some(_) => "it lies outside the repository, or in a submodule",
            None => "it lies outside the working directory, and in no repository",
        })?;
        let metadata = fs::metadata(&real).map_err(|error| error.to_string())?;
        if !metadata.is_file() || metadata.permissions().readonly() {
            return Err("it is read-only, or no plain file".into());
        }
        let bytes = fs::read(&real).map_err(|error| error.to_string())?;
        if encoded_like(&bytes, &file.text) != bytes {
            return Err("it is neither UTF-8 nor UTF-16, or has changed since it was read".into());
        }
        Ok(Self { real, bytes })
    }
}

/// A byte-order mark selects UTF-16, as it does for reading.
fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let units = || [0xfeff].into_iter().chain(text.encode_utf16());
    match original {
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

/// The file keeps its owner and its mode. It is not emptied first, so even a full disk has room to put it back.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}

fn put_back(originals: &[Arc<Original>]) {
    for original in originals.iter().filter(|it| !fs::read(&it.real).is_ok_and(|now| now == it.bytes)) {
        if let Err(error) = overwrite(&original.real, &original.bytes) {
            say("error", &format!("cannot put {} back as it was: {error}", name_at(&original.real)));
        }
    }
}

impl Edited {
    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        let postponed = interrupt::postpone();
        put_back(&self.0);
        drop(postponed);
        interrupt::set_undo(None);
    }
}
