//! The API server's TLS profile and named certificates.

use super::fields::{bad_value, check_name, entry_path, missing};
use crate::model::{Change, Report};
use crate::platforms::hypershift::{HostedCluster, NamedCertificate, TlsProfile};
use crate::read::Known;

const CERTIFICATES: &str = "spec.configuration.apiServer.servingCerts.namedCertificates";
/// With either of these annotations, the operator does not compare a certificate's names with its own.
const SKIPS_NAMES: [&str; 2] = [
    "hypershift.openshift.io/disable-pki-reconciliation",
    "hypershift.openshift.io/skip-kas-conflict-san-validation",
];
const INTERNAL_NAMES: [&str; 9] = [
    "localhost",
    "kubernetes",
    "kubernetes.default",
    "kubernetes.default.svc",
    "kubernetes.default.svc.cluster.local",
    "openshift",
    "openshift.default",
    "openshift.default.svc",
    "openshift.default.svc.cluster.local",
];

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let api_server = &new.spec.configuration.api_server;
    old.spec.configuration.api_server != *api_server
        || !api_server.is_absent() && compares_names(old).ok() != compares_names(new).ok()
}

fn compares_names(cluster: &HostedCluster) -> Known<bool> {
    let is_skipped = SKIPS_NAMES.iter().any(|key| cluster.metadata.annotations.has(key));
    Ok(!is_skipped && !cluster.spec.platform.has_private_link_on_aws()?)
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let cluster = change.object;
    let Some(api_server) = cluster.spec.configuration.api_server.get()? else { return Ok(()) };
    if let Some(Some(profile)) = report.part(api_server.tls_profile.get()) {
        let checked = check_tls_profile(profile, report);
        report.part(checked);
    }
    for (index, certificate) in api_server.serving.named.get()?.iter().enumerate() {
        let path = entry_path(CERTIFICATES, index, "servingCertificate.name");
        check_name(&path, &certificate.secret.name, "the API server's pod", report);
        if compares_names(cluster)? {
            check_names(cluster, &entry_path(CERTIFICATES, index, "names"), certificate, report)?;
        }
    }
    Ok(())
}

fn check_tls_profile(profile: &TlsProfile, report: &mut Report) -> Known<()> {
    match profile.kind.text()? {
        None => {
            report.finding(missing("spec.configuration.apiServer.tlsSecurityProfile.type", "a TLS profile"))
        }
        Some("Custom") if !profile.custom.is_set()? => {
            report.finding(missing(
                "spec.configuration.apiServer.tlsSecurityProfile.custom",
                "the type Custom",
            ));
        }
        _ => {}
    }
    Ok(())
}

fn check_names(
    cluster: &HostedCluster,
    path: &str,
    certificate: &NamedCertificate,
    report: &mut Report,
) -> Known<()> {
    const MOST_REPORTED: usize = 200;
    let own_internal = ["api.", cluster.metadata.name(), ".hypershift.local"].concat();
    let external = match cluster.spec.service("APIServer")? {
        Some((_, service)) => service.address()?,
        None => None,
    };
    for name in certificate.names.get()? {
        let Some(name) = name.get()?.filter(|_| report.findings.len() < MOST_REPORTED) else { continue };
        let is_internal = name.is_empty()
            || covers(name, &own_internal)
            || INTERNAL_NAMES.iter().any(|own| covers(name, own));
        // The operator compares the external name only once it has made its own certificate, and not in all releases.
        if is_internal || external.is_some_and(|external| covers(name, external)) {
            let problem = "clashes with a name on the API server's own certificate";
            let remedy = "remove it here and from the certificate, and use another name for your own";
            report.finding(bad_value(path, name, problem, remedy).warn_only_if(!is_internal));
        }
    }
    Ok(())
}

/// Whether a certificate's name, which may start with a wildcard for one label, stands for this host.
fn covers(name: &str, host: &str) -> bool {
    name == host
        || name
            .strip_prefix("*.")
            .is_some_and(|domain| host.split_once('.').is_some_and(|(_, rest)| rest == domain))
}
