//! Whether a list would return. One that RBAC forbids never does.

use cluster_lifecycle_engine::model::{Answer, Failure, Kind};
use kubewarden_policy_sdk::host_capabilities::kubernetes::{
    CanIRequest, ResourceAttributes, SubjectAccessReview,
};

use crate::call::call;
use crate::replies;

/// For a kind that the policy server has just been seen to get. No namespace means all of them.
pub fn may_list(account: &str, kind: &Kind, namespace: Option<&str>) -> Answer<()> {
    let can = |verb| can_i(account, verb, kind, namespace);
    let refusal =
        ["list", "watch"].into_iter().map(|verb| (verb, can(verb))).find(|(_, answer)| *answer != Some(true));
    match refusal {
        None => Ok(()),
        Some((verb, Some(false))) if can("get") == Some(true) => {
            Err(Failure::LacksVerb { kind: kind.name, verb })
        }
        // The host cannot ask, or the account is not this server's, so the answer tells nothing.
        _ if namespace.is_some() => Ok(()),
        _ => Err(Failure::NotKnownToBeAllowed { kind: kind.name }),
    }
}

fn can_i(account: &str, verb: &str, kind: &Kind, namespace: Option<&str>) -> Option<bool> {
    // The API server adds a service account's groups to its own requests, but not to a review.
    let home = account.split(':').nth(2)?;
    let groups = vec![
        "system:authenticated".into(),
        "system:serviceaccounts".into(),
        ["system:serviceaccounts:", home].concat(),
    ];
    let resource_attributes = ResourceAttributes {
        group: Some(kind.group.to_owned()),
        resource: kind.plural.to_owned(),
        namespace: namespace.map(str::to_owned),
        verb: verb.to_owned(),
        ..ResourceAttributes::default()
    };
    let review = SubjectAccessReview { user: account.to_owned(), groups: Some(groups), resource_attributes };
    let request = CanIRequest { subject_access_review: review, disable_cache: false };
    replies::is_allowed(&call("kubernetes", "can_i", &request).ok()?)
}
