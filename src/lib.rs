//! The waPC edge of the policy. The rules are in `engine/`.

#![deny(unsafe_code)]

mod host;

use std::time::SystemTime;

use cluster_lifecycle_engine::admission::admit;
use cluster_lifecycle_engine::response::Response;
use cluster_lifecycle_engine::settings::Settings;
use kubewarden_policy_sdk::protocol_version_guest;
use kubewarden_policy_sdk::response::ValidationResponse;
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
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

fn validate(payload: &[u8]) -> CallResult {
    let Response { accepted, message, warnings, audit_annotations } =
        admit(payload, &host::Host, SystemTime::now());
    let audit_annotations = (!audit_annotations.is_empty())
        .then(|| audit_annotations.into_iter().map(|(key, rules)| (key.to_owned(), rules)).collect());
    Ok(serde_json::to_vec(&ValidationResponse {
        accepted,
        message,
        code: (!accepted).then_some(DENIAL_CODE),
        mutated_object: None,
        audit_annotations,
        warnings: (!warnings.is_empty()).then_some(warnings),
    })?)
}

/// The SDK's own function would turn bad settings into a guest error that quotes them all.
fn validate_settings(payload: &[u8]) -> CallResult {
    let json =
        serde_json::from_slice(payload).map_err(|error| format!("the settings cannot be read: {error}"));
    let message = json.and_then(|json| Settings::parse(&json)).err();
    Ok(serde_json::to_vec(&SettingsValidationResponse { valid: message.is_none(), message })?)
}
