//! One call to the host.

use serde::Serialize;

/// Sends a request as JSON. It gives the JSON of the reply, or the cause of the error.
pub fn call(namespace: &str, operation: &str, request: &impl Serialize) -> Result<String, String> {
    send(namespace, operation, &serde_json::to_vec(request).map_err(|error| error.to_string())?)
}

pub fn send(namespace: &str, operation: &str, request: &[u8]) -> Result<String, String> {
    let reply = wapc_guest::host_call("kubewarden", namespace, operation, request);
    String::from_utf8(reply.map_err(|error| cause(&error.to_string()))?).map_err(|error| error.to_string())
}

/// Takes the cause out of the host's error, which has prefixes before it and can have a backtrace after it.
fn cause(error: &str) -> String {
    let cause = error.strip_prefix("Host error: ").unwrap_or(error);
    let cause = cause.strip_prefix("Callback evaluation failure: ").unwrap_or(cause);
    cause.lines().next().unwrap_or_default().to_owned()
}
