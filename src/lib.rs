//! The waPC edge of the policy. The rules are in `engine/`.

#![deny(unsafe_code)]

mod call;
mod host;
mod permissions;
mod replies;

use std::time::SystemTime;

use cluster_lifecycle_engine::admission::admit;
use cluster_lifecycle_engine::response::Response;
use cluster_lifecycle_engine::settings;
use kubewarden_policy_sdk::protocol_version_guest;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use serde::{Serialize, Serializer};
use wapc_guest::{CallResult, register_function};

/// Not 409 or 422: GitOps tools that force changes take those as a cue to delete and re-create the object.
const DENIAL_CODE: u16 = 400;

#[expect(unsafe_code, reason = "the host finds this function by name")]
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

/// The SDK's `ValidationResponse`, without the `Value` and the `HashMap` that it would add to the module.
#[derive(Serialize)]
struct Verdict {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<u16>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    audit_annotations: Vec<(&'static str, String)>,
}

fn as_map<S: Serializer>(pairs: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn validate(payload: &[u8]) -> CallResult {
    let Response { accepted, message, warnings, audit_annotations } = admit(
        payload,
        |settings| host::Host { account: settings.service_account.to_string() },
        SystemTime::now(),
    );
    let code = (!accepted).then_some(DENIAL_CODE);
    Ok(serde_json::to_vec(&Verdict { accepted, message, code, warnings, audit_annotations })?)
}

/// The SDK's own function would turn bad settings into a guest error that quotes them all.
fn validate_settings(payload: &[u8]) -> CallResult {
    let message = settings::parse_text(&String::from_utf8_lossy(payload)).err();
    Ok(serde_json::to_vec(&SettingsValidationResponse { valid: message.is_none(), message })?)
}
