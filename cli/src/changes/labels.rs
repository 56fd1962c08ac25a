//! Cluster API gives its cluster-name label to the objects that a Cluster or a MachinePool refers to.

use cluster_lifecycle_engine::read::Text;
use foldhash::HashMap;

use super::change::ObjectChange;
use super::nearest::Locations;

/// Adds that label wherever the controller will.
pub fn add_cluster_names(changes: &mut [ObjectChange]) {
    let mut claimers = HashMap::<_, Vec<_>>::default();
    for (index, change) in changes.iter().enumerate() {
        if let Some(claim) = change.object.claim() {
            claimers
                .entry((claim.kind, change.namespace, claim.name))
                .or_default()
                .push((change.location(), index));
        }
    }
    let claimers: HashMap<_, _> =
        claimers.into_iter().map(|(claimed, all)| (claimed, Locations::from(all))).collect();
    let label_of = |change: &ObjectChange| {
        let claimers =
            claimers.get(&(change.manifest.kind.name, change.namespace, change.manifest.name.as_str()))?;
        let mut claims = claimers
            .nearest(change.location())
            .iter()
            .filter_map(|(_, index)| changes[*index].object.claim());
        let cluster =
            claims.next().filter(|_| change.object.metadata().labels.cluster_name.is_absent())?.cluster;
        claims.all(|other| other.cluster == cluster).then(|| cluster.to_owned())
    };
    let labels: Vec<_> = changes.iter().map(label_of).collect();
    for (change, label) in changes.iter_mut().zip(labels) {
        if let Some(label) = label {
            let mut object = change.object.copy();
            object.metadata_mut().labels.cluster_name = Text::Present(label);
            change.object = object.into();
        }
    }
}
