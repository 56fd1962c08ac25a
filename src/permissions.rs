//! Asks whether RBAC allows a list before making it, because a forbidden list never returns.

use cluster_lifecycle_engine::model::{Answer, Failure, Kind};

use crate::call::send;
use crate::replies;

/// The caller must just have got an object of this kind, which shows that the policy server may `get`
/// it. A `namespace` of `None` means all namespaces.
pub fn may_list(account: &str, kind: &Kind, namespace: Option<&str>) -> Answer<()> {
    let can = |verb| can_i(account, verb, kind, namespace);
    let refusal =
        ["list", "watch"].into_iter().map(|verb| (verb, can(verb))).find(|(_, answer)| *answer != Some(true));
    match refusal {
        None => Ok(()),
        Some((verb, Some(false))) if can("get") != Some(false) => {
            Err(Failure::LacksVerb { kind: kind.name, verb })
        }
        // The host cannot ask, or the account is not this server's, so the answer tells nothing.
        _ if namespace.is_some() => Ok(()),
        _ => Err(Failure::NotKnownToBeAllowed { kind: kind.name }),
    }
}

/// Gives `None` if the host cannot ask.
///
/// The JSON is written by hand, because serde would spend a tenth of a request's cost on escaping fixed
/// text. Only the namespace can need escaping: the settings refuse any account name that would.
fn can_i(account: &str, verb: &str, kind: &Kind, namespace: Option<&str>) -> Option<bool> {
    // The API server adds a service account's groups to its own requests, but not to a review.
    let (home, _) = account.strip_prefix("system:serviceaccount:")?.split_once(':')?;
    let (namespace, Kind { group, plural, .. }) = (serde_json::to_string(&namespace).ok()?, kind);
    let request = format!(
        r#"{{"disable_cache":false,"subject_access_review":{{"user":"{account}",
        "groups":["system:authenticated","system:serviceaccounts","system:serviceaccounts:{home}"],
        "resource_attributes":{{"group":"{group}","resource":"{plural}","namespace":{namespace},"verb":"{verb}"}}}}}}"#
    );
    replies::is_allowed(&send("kubernetes", "can_i", request.as_bytes()).ok()?)
}
