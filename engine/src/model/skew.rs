//! The minors that a pool may be on, beside its control plane.

use super::kubernetes::KubernetesVersion;
use super::settings::Settings;
use super::versioned::Pool;
use super::versions::Minor;

/// The minors that a control plane allows its pools, with both ends included.
///
/// `M` is an OpenShift [`Minor`], or the y of Kubernetes 1.y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skew<M> {
    pub lowest: M,
    /// The control plane's own minor.
    pub highest: M,
}

/// Where a pool's minor lies, seen from a [`Skew`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    TooFarBehind,
    Allowed,
    Ahead,
}

impl Skew<Minor> {
    /// What an OpenShift cluster on this minor allows pools of the kind `K`.
    pub fn of_pools<K: Pool>(cluster: Minor, settings: &Settings) -> Self {
        Self { lowest: cluster.back(K::max_minors_behind(settings)), highest: cluster }
    }
}

impl Skew<u32> {
    /// What a Cluster API control plane at this version allows its workers.
    pub fn of_workers(control_plane: KubernetesVersion, settings: &Settings) -> Self {
        let highest = control_plane.minor;
        Self { lowest: highest.saturating_sub(settings.max_minors_behind.cluster_api), highest }
    }
}

impl<M: Ord + Copy> Skew<M> {
    pub fn standing(self, pool: M) -> Standing {
        if pool < self.lowest {
            Standing::TooFarBehind
        } else if pool > self.highest {
            Standing::Ahead
        } else {
            Standing::Allowed
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Standing::*;
    use super::*;

    #[test]
    fn both_ends_are_allowed() {
        let skew = Skew::of_workers(KubernetesVersion { minor: 33, patch: 1 }, &Settings::default());
        assert_eq!(
            [29, 30, 33, 34].map(|minor| skew.standing(minor)),
            [TooFarBehind, Allowed, Allowed, Ahead]
        );
    }
}
