//! How a platform declares the policies that install it, and what their rules may look up.

/// One ClusterAdmissionPolicy. `make generate` writes the chart's data, the manifests and
/// `metadata.yml` from these, so every grant and every RBAC rule comes from here.
///
/// Kinds are given by name, because a rule may look up a kind of a platform that its own may not import.
#[derive(Clone, Debug)]
pub struct Policy {
    /// The entry in the chart's `platforms` that installs this policy.
    pub platform: &'static str,
    /// The end of the policy's name in the cluster. Renaming it leaves the old one behind for
    /// those who apply the manifests.
    pub name: &'static str,
    /// The kinds that it is sent. The audit drops a whole policy if one of its kinds is not served,
    /// so kinds share a policy for writes only if a cluster has all of them or none.
    pub judges: Vec<&'static str>,
    pub operations: &'static [&'static str],
    /// The match conditions that narrow what it is sent, by their names in the chart's templates.
    pub conditions: &'static [&'static str],
    /// The kinds that its rules may read by name.
    pub gets: Vec<&'static str>,
    /// The kinds that its rules may list, and read by name too.
    pub lists: Vec<&'static str>,
}

impl Policy {
    /// A policy that judges creates and updates of these kinds, and looks nothing up.
    pub fn new(platform: &'static str, name: &'static str, judges: &[&'static str]) -> Self {
        Self {
            platform,
            name,
            judges: judges.to_vec(),
            operations: &["CREATE", "UPDATE"],
            conditions: &["write"],
            gets: Vec::new(),
            lists: Vec::new(),
        }
    }

    pub fn gets(mut self, kinds: &[&'static str]) -> Self {
        self.gets.extend(kinds);
        self
    }

    pub fn lists(mut self, kinds: &[&'static str]) -> Self {
        self.lists.extend(kinds);
        self
    }
}
