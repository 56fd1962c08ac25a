//! Runs `kustomize build`, with nothing that an untrusted kustomization could turn on.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::programs;

/// No such port exists, so a download fails before it connects.
const NO_PROXY_AT_ALL: &str = "http://127.0.0.1:65536";

pub struct Program {
    path: Option<(PathBuf, &'static str)>,
    allows_remote: bool,
}

impl Program {
    pub fn find(allows_remote: bool) -> Self {
        let find = |(name, verb)| Some((which::which(name).ok()?, verb));
        Self {
            path: [("kustomize", "build"), ("kubectl", "kustomize")].into_iter().find_map(find),
            allows_remote,
        }
    }

    /// Plugins, Helm and exec functions each need a flag, and none is given.
    pub fn build(&self, folder: &Path) -> Result<Vec<u8>> {
        let (program, verb) =
            self.path.as_ref().context("neither kustomize nor kubectl is on PATH; install one")?;
        let mut command = Command::new(program);
        // kubectl would take default flags from its kuberc.
        command.arg(verb).arg(folder).env("KUBERC", "off").env("GIT_TERMINAL_PROMPT", "0");
        // Kustomize has no flag against fetching. What names a URL is refused before this; here is a second fence.
        if !self.allows_remote {
            command.env("GIT_ALLOW_PROTOCOL", "none").env_remove("NO_PROXY").env_remove("no_proxy");
            command.env("HTTP_PROXY", NO_PROXY_AT_ALL).env("HTTPS_PROXY", NO_PROXY_AT_ALL);
        }
        programs::output(&mut command)
    }
}
