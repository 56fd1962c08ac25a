//! On Ctrl-C, SIGTERM or SIGHUP, stops the renderers and removes the temporary folders.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use anyhow::{Result, anyhow};

const INTERRUPTED: i32 = 130;

/// What must not outlive this process.
pub(super) struct Leftovers {
    pub process_groups: Vec<u32>,
    pub folders: Vec<PathBuf>,
    undo: Option<Box<dyn Fn() + Send>>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { process_groups: Vec::new(), folders: Vec::new(), undo: None });
static WRITING: RwLock<()> = RwLock::new(());

/// An interrupt waits while the result is held, so that nothing is written behind its clean-up.
/// Start no renderer and make no temporary folder while holding it.
pub fn postpone() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Has an interrupt call this before the process ends, to put edited files back. None calls that off.
/// Do not call it while holding [`postpone`].
pub fn set_undo(undo: Option<Box<dyn Fn() + Send>>) {
    leftovers().undo = undo;
}

/// Installs the handler, once.
pub fn watch() -> Result<()> {
    static HANDLER: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    let installed = HANDLER.get_or_init(|| ctrlc::set_handler(clean_up_and_exit));
    installed.as_ref().copied().map_err(|error| anyhow!("cannot watch for signals: {error}"))
}

pub(super) fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clean_up_and_exit() {
    // Both locks are held to the end, so the other threads can neither start anything nor exit first.
    let leftovers = leftovers();
    leftovers.process_groups.iter().for_each(|group| kill_group(*group));
    let _writing = WRITING.write();
    leftovers.undo.iter().for_each(|undo| undo());
    for folder in &leftovers.folders {
        // A folder that stays behind is readable only by its owner.
        let _ = std::fs::remove_dir_all(folder);
    }
    std::process::exit(INTERRUPTED);
}

#[cfg(unix)]
pub(super) fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(leader) = leader.try_into().ok().and_then(Pid::from_raw) {
        // The group may have ended by itself.
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// On Windows, every process of the console gets the Ctrl-C itself.
#[cfg(not(unix))]
pub(super) fn kill_group(_leader: u32) {}
