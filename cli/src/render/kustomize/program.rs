//! Runs `kustomize build`, with nothing that an untrusted kustomization could turn on.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use crate::render::stage::{NO_PROXY_AT_ALL, Stage};
use crate::system::memo::Memo;
use crate::system::programs::{self, Complaint};

pub struct Program {
    pub allows_remote: bool,
    /// The program and its verb. They are looked for when the first root is rendered.
    found: OnceLock<Option<(PathBuf, &'static str)>>,
    outputs: Memo<u64, Arc<str>>,
}

impl Program {
    pub fn new(allows_remote: bool) -> Self {
        Self { allows_remote, found: OnceLock::new(), outputs: Memo::default() }
    }

    /// Inputs with one digest are built once, however many roots and revisions have them.
    pub fn remember(&self, digest: u64, build: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<str>> {
        self.outputs.get_or_wait(digest, || Ok(String::from_utf8_lossy(&build()?).into()))
    }

    pub fn refuse_to_fetch(&self, remote: Option<&str>) -> Result<(), Complaint> {
        let refusal =
            |remote| Complaint(format!("it would fetch {remote}; pass --allow-remote if you trust it"));
        remote.filter(|_| !self.allows_remote).map(refusal).map_or(Ok(()), Err)
    }

    /// Plugins, Helm and exec functions each need a flag, and none is given.
    pub fn build(&self, stage: &Stage, folder: &Path) -> Result<Vec<u8>> {
        let find = |(name, verb)| Some((which::which(name).ok()?, verb));
        let found = self
            .found
            .get_or_init(|| [("kustomize", "build"), ("kubectl", "kustomize")].into_iter().find_map(find));
        let (program, verb) =
            found.as_ref().context("neither kustomize nor kubectl is on PATH; install one")?;
        let mut command = Command::new(program);
        // kubectl would take default flags from its kuberc.
        command.arg(verb).arg(stage.path_of(folder)).env("KUBERC", "off").env("GIT_TERMINAL_PROMPT", "0");
        // Kustomize has no flag against fetching. What names a URL is refused before this, and here is a second fence.
        if !self.allows_remote {
            command.env("GIT_ALLOW_PROTOCOL", "none").env_remove("NO_PROXY").env_remove("no_proxy");
            command.env("HTTP_PROXY", NO_PROXY_AT_ALL).env("HTTPS_PROXY", NO_PROXY_AT_ALL);
        }
        programs::render(&mut command).map_err(|error| match error.downcast() {
            Ok(Complaint(said)) => Complaint(stage.with_real_names(&said).replace("Error: ", "")).into(),
            Err(fault) => fault,
        })
    }
}
