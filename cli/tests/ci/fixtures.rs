//! The files that both the action and the hook are tested with.

/// A script that runs the checker. Unlike the binary, it is quick to copy and to hash.
pub const CHECKER: &str =
    concat!("#!/bin/sh\nexec '", env!("CARGO_BIN_EXE_cluster-lifecycle-check"), "' \"$@\"\n");

/// A HostedCluster whose image is on line 6.
pub fn cluster(name: &str, version: &str) -> String {
    format!(
        "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {{name: {name}}}\n\
         spec:\n  release:\n    image: example.com/ocp:{version}\n"
    )
}
