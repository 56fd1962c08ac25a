//! A worker that leaves a Cluster's topology. Cluster API then deletes its pool with an account that the guard
//! lets through, so the Cluster's update is the last moment to say so.

use rustc_hash::FxHashSet;

use crate::model::{Change, Finding, Report};
use crate::platforms::capi::{Cluster, TopologyWorker};
use crate::read::{Known, LongList};

type Workers = LongList<TopologyWorker>;

/// The path of one list of workers, and that list before and after the update.
type ListChange<'a> = (&'static str, &'a Workers, &'a Workers);

/// There are none unless both Clusters have a topology. Cluster API itself refuses to remove one.
fn lists<'a>(old: &'a Cluster, new: &'a Cluster) -> Known<Option<[ListChange<'a>; 2]>> {
    let Some(old) = old.spec.topology.get()? else { return Ok(None) };
    Ok(new.spec.topology.get()?.map(|new| {
        [
            ("spec.topology.workers.machineDeployments", &old.workers.deployments, &new.workers.deployments),
            ("spec.topology.workers.machinePools", &old.workers.pools, &new.workers.pools),
        ]
    }))
}

fn departed<'a>(old: &'a Workers, new: &Workers) -> Known<Vec<&'a TopologyWorker>> {
    if old == new || old.get()?.is_empty() {
        return Ok(Vec::new());
    }
    let mut staying = FxHashSet::default();
    for worker in new.get()? {
        staying.insert(worker.name.text()?);
    }
    let mut departed = Vec::new();
    for worker in old.get()? {
        if !staying.contains(&worker.name.text()?) && worker.metadata.labels.protect.is("false") != Ok(true) {
            departed.push(worker);
        }
    }
    Ok(departed)
}

pub fn may_lose_a_worker(old: &Cluster, new: &Cluster) -> bool {
    match lists(old, new) {
        Ok(lists) => {
            lists.iter().flatten().any(|(_, old, new)| !departed(old, new).is_ok_and(|it| it.is_empty()))
        }
        Err(_) => old.spec.topology != new.spec.topology,
    }
}

pub fn check(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    for (path, old, new) in lists(change.stored(), change.object)?.into_iter().flatten() {
        let (mut protected, mut others) = (Vec::new(), Vec::new());
        for worker in report.part(departed(old, new)).unwrap_or_default() {
            let is_protected = report.part(worker.metadata.labels.protect.is("true")) == Some(true);
            if is_protected { &mut protected } else { &mut others }.extend(worker.name.present().cloned());
        }
        if !protected.is_empty() {
            let problem = "these protected workers leave the topology, which deletes their machines";
            let remedy = "put them back or, if they are meant to go, first take their label \
                          cluster-lifecycle-policy/protect away in an earlier commit or update";
            report.finding(Finding::new(path, problem, remedy).listing(protected));
        }
        if !others.is_empty() {
            let problem = "these workers leave the topology, which deletes their machines";
            let remedy = "put them back under the same names, unless they are meant to go";
            report.finding(Finding::new(path, problem, remedy).listing(others).warn_only());
        }
    }
    Ok(())
}
