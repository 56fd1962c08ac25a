use crate::model::{Change, Finding, Minor, Move, Pool, Report, Skew, Standing};
use crate::platforms::rosa::RosaMachinePool;
use crate::read::Known;

const OLDEST_ON_ROSA: Minor = Minor::v4(14);

pub fn check_rosa(change: &Change<RosaMachinePool>, report: &mut Report) -> Known<()> {
    let compared = check(change, report);
    if let Some(version_move) = change.version_move().filter(|_| report.findings.is_empty())
        && let Some(target) = version_move.target().ok().filter(|target| target.minor < OLDEST_ON_ROSA)
    {
        let problem =
            format!("{target} is below {OLDEST_ON_ROSA}.0, the oldest version that ROSA takes for a pool");
        report.finding(Finding::new(version_move.path, problem, "use the version of the pool's cluster"));
    }
    compared
}

pub fn check<K: Pool>(change: &Change<K>, report: &mut Report) -> Known<()> {
    if let Some(version_move) = move_to_compare(change)? {
        report.findings.extend(skew(change, version_move)?);
    }
    Ok(())
}

/// The pool's move, unless it is to the very release of its cluster.
pub fn move_to_compare<'a, K: Pool>(change: &'a Change<K>) -> Known<Option<&'a Move>> {
    let Some(version_move) = change.version_move() else { return Ok(None) };
    Ok((!K::has_release_of_cluster(change)?).then_some(version_move))
}

pub fn skew<K: Pool>(change: &Change<K>, version_move: &Move) -> Known<Option<Finding>> {
    let versions = K::cluster_versions(change)?;
    let (pool, cluster) = (version_move.target()?, versions.highest()?);
    if pool > cluster {
        // A spec of unknown version may be the upgrade that this pool follows.
        versions.spec?;
        return Ok(Some(Finding::new(
            version_move.path,
            format!("{pool} is ahead of the pool's cluster, which is at {cluster}"),
            format!("wait for the cluster: upgrade it first and apply this again, or use {cluster}"),
        )));
    }
    let skew @ Skew { lowest, .. } = Skew::of_pools::<K>(cluster.minor, change.settings);
    if skew.standing(pool.minor) == Standing::Allowed || K::MAY_CATCH_UP && version_move.is_forward()? {
        return Ok(None);
    }
    Ok(Some(Finding::new(
        version_move.path,
        format!(
            "{pool} is too far behind the pool's cluster, which is at {cluster} and allows pools from {lowest}"
        ),
        format!("use {cluster}"),
    )))
}
