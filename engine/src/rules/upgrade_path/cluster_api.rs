//! A Cluster API control plane's own change of version, judged by its provider's row.
//!
//! A move that is known to fail belongs to `upgrade-path`, and one that may work to `upgrade-risk`.

use crate::model::{Change, Finding, History, KubernetesVersion, Report};
use crate::platforms::capi::{KubernetesControlPlane, Provider, Reaction};
use crate::read::{Cause, Known, Unverified};

pub fn check_path(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    match unsupported_move(change)? {
        Some(Verdict::Fails(finding)) => report.finding(finding),
        Some(Verdict::Undecided(why)) => report.unverified(why),
        _ => {}
    }
    Ok(())
}

pub fn check_risk(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    if let Some(Verdict::MayFail(finding)) = unsupported_move(change)? {
        report.finding(finding);
    }
    Ok(())
}

enum Verdict {
    Fails(Finding),
    MayFail(Finding),
    /// It fails if the old spec's version ever ran, and nothing says whether it did.
    Undecided(Unverified),
}

fn unsupported_move(change: &Change<KubernetesControlPlane>) -> Known<Option<Verdict>> {
    let (new, old) = (change.object, change.stored());
    // Cluster API judges the topology's version, and then raises the control plane one minor at a time.
    if new.metadata.is_owned_by_topology() {
        return Ok(None);
    }
    let Some(target) = new.desired_version()? else { return Ok(None) };
    let (provider, reported) = (new.provider(), old.running_version()?);
    let asked = old.desired_version().or_else(|why| reported.map(|_| None).ok_or(why))?;
    let Some(running) = reported.or(asked) else { return Ok(None) };
    let offline = change.request.offline;
    let step = Step {
        path: new.version_path(),
        provider,
        target,
        asked,
        running,
        is_running_certain: reported.is_some()
            || !old.status.is_blank() && provider.reports_no_version_in == Some(change.request.version),
        has_status: !old.status.is_blank(),
        history: offline.filter(|_| reported.is_none()).map_or(History::Unknown, |offline| offline.history),
    };
    Ok(step.fall(old.self_upgraded_version()?).or_else(|| step.skip()))
}

struct Step {
    path: String,
    provider: &'static Provider,
    target: KubernetesVersion,
    /// The version in the old spec.
    asked: Option<KubernetesVersion>,
    /// The version in the old status, or else in the old spec.
    running: KubernetesVersion,
    is_running_certain: bool,
    /// A status without a version shows that the first machine is not up yet.
    has_status: bool,
    /// What Git says of the move, where no status gives a version.
    history: History,
}

impl Step {
    fn fall(&self, self_upgraded: Option<KubernetesVersion>) -> Option<Verdict> {
        let Self { provider, target, history, .. } = *self;
        let reaction = provider.on_lower_minor;
        // A webhook compares the new spec with the old, whatever runs.
        let from = if reaction == Reaction::Refuses { self.asked.max(self_upgraded)? } else { self.running };
        if !(target.minor < from.minor || provider.refuses_lower_patch && target < from) {
            return None;
        }
        let outcome = match reaction {
            Reaction::Refuses => " refuses that",
            Reaction::GetsStuck => " gets stuck on that",
            _ => " supports no downgrade",
        };
        let subject = if reaction == Reaction::Unknown { "Kubernetes" } else { provider.name };
        let finding = self.finding(
            format!("{target} is a downgrade from {from}, and {subject}{outcome}"),
            format!("stay on {}", provider.spell(from)),
        );
        // Going back one minor may undo an upgrade that went wrong, unless Git shows that it undoes none.
        let may_be_a_rollback = target.minor.saturating_add(1) == from.minor && history != History::NoRevert;
        Some(match reaction {
            Reaction::Unknown => Verdict::MayFail(finding),
            Reaction::RollsOut if may_be_a_rollback => Verdict::MayFail(finding),
            _ if history == History::Revert => self.undecided(from),
            Reaction::Refuses => Verdict::Fails(finding),
            _ if self.is_running_certain || history == History::NoRevert => Verdict::Fails(finding),
            _ => self.undecided(from),
        })
    }

    fn skip(&self) -> Option<Verdict> {
        let Self { provider, target, running, .. } = *self;
        let next = running.minor.saturating_add(1);
        if target.minor <= next || self.asked.is_some_and(|asked| asked.minor == target.minor) {
            return None;
        }
        let remedy = match self.asked {
            Some(asked) if asked.minor == next => format!("stay on 1.{next} until that upgrade has finished"),
            _ => format!("upgrade to 1.{next} first, and let that finish"),
        };
        let finding =
            self.finding(format!("{target} is more than one minor above the running {running}"), remedy);
        Some(match provider.on_skipped_minor {
            Reaction::StepsThrough => return None,
            Reaction::Unknown => Verdict::MayFail(finding),
            // The webhook has no old spec to compare with.
            Reaction::Refuses if self.asked.is_none() => Verdict::MayFail(finding),
            _ if self.history == History::Revert => self.undecided(running),
            Reaction::Refuses => Verdict::Fails(finding),
            _ if self.has_status && !self.is_running_certain => self.undecided(running),
            _ => Verdict::Fails(finding),
        })
    }

    fn finding(&self, problem: String, remedy: String) -> Finding {
        Finding::new(&self.path, problem, remedy)
    }

    fn undecided(&self, from: KubernetesVersion) -> Verdict {
        let reason =
            format!("{} cannot follow {from}, but no status says whether {from} ever ran", self.target);
        Verdict::Undecided(Unverified::new(Cause::MayNeverHaveRun, reason))
    }
}
