//! The order in which tools write the objects of one commit, and where they stop.
//!
//! Flux writes a MachineDeployment before its KubeadmControlPlane, and stops at the first refusal. If the
//! policy denied the worker for being ahead, the control plane that makes it right would never be written.
//!
//! Argo CD and kubectl go on past a refusal, so a denial never keeps them from writing another object.

use super::object::Kind;
use super::request::Request;

/// A tool that may stop at a denial, and leave the rest of its commit unwritten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// A Flux Kustomization.
    Flux,
    /// Helm, by itself or for a Flux HelmRelease.
    Helm,
}

impl Tool {
    /// The tool that sent a request, going by the labels that it puts on all that it writes.
    ///
    /// The labels stay on an object that someone edits by hand, but kubectl names itself as the field manager.
    pub fn behind(request: Request, field_manager: Option<&str>) -> Option<Self> {
        let labels = &request.object.metadata().labels;
        // The audit has no requester. It sees what was stored, long after the commit was written.
        if request.requester.is_none() || field_manager.is_some_and(|name| name.starts_with("kubectl")) {
            None
        } else if labels.flux_kustomization.present().is_some() {
            Some(Self::Flux)
        } else {
            (labels.managed_by.is("Helm") == Ok(true)).then_some(Self::Helm)
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Flux => "Flux",
            Self::Helm => "Helm",
        }
    }

    /// Whether denying this request may keep the tool from writing an object of the other kind.
    pub(super) fn stops_before(self, request: Request, other: &Kind) -> bool {
        let own = request.object.kind();
        match self {
            // Flux writes nothing until the whole commit has passed a dry run against the old state.
            Self::Flux => request.dry_run || (other.group, other.name) >= (own.group, own.name),
            // An upgrade goes on past a refused update, but not past a refused create.
            Self::Helm => request.old.is_none() && other.name >= own.name,
        }
    }
}
