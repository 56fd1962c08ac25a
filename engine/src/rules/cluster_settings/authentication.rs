//! How users log in: the authentication type, external OIDC providers, and the OAuth server's providers.

use super::fields::{bad_value, entry_path, fault, missing};
use crate::model::{Change, Report};
use crate::platforms::hypershift::{HostedCluster, IdentityProvider, OidcProvider};
use crate::read::{Known, Text};

const OIDC_PROVIDERS: &str = "spec.configuration.authentication.oidcProviders";
const DEFAULT_ISSUER: &str = "https://kubernetes.default.svc";

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (old, new) = (&old.spec.configuration, &new.spec.configuration);
    old.authentication != new.authentication || old.oauth != new.oauth
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if let Some(authentication) = spec.configuration.authentication.get()? {
        match authentication.kind.text()? {
            None => {
                let problem = "it is missing, and operators from v0.1.58 stop on that";
                let remedy = "set it to IntegratedOAuth, or to OIDC for oidcProviders";
                report.finding(fault("spec.configuration.authentication.type", problem, remedy).warn_only());
            }
            Some("OIDC") => {
                let own_issuer = spec.issuer_url.text()?.unwrap_or(DEFAULT_ISSUER);
                // The CRD allows one provider.
                let provider = authentication.providers.get()?.first();
                return provider.map_or(Ok(()), |provider| check_oidc(provider, own_issuer, report));
            }
            _ => {}
        }
    }
    for (index, provider) in spec.configuration.oauth.providers.get()?.iter().enumerate() {
        check_identity_provider(index, provider, report)?;
    }
    Ok(())
}

/// Follows Kubernetes' validation of an authenticator, where the CRD does not. CEL is not compiled.
fn check_oidc(provider: &OidcProvider, own_issuer: &str, report: &mut Report) -> Known<()> {
    let path = |field| entry_path(OIDC_PROVIDERS, 0, field);
    if provider.issuer.url.is(own_issuer)? {
        let problem = "is the issuer of the cluster's own service accounts";
        report.finding(bad_value(
            &path("issuer.issuerURL"),
            own_issuer,
            problem,
            "use the provider's own URL",
        ));
    }
    let (rules, extras) = (provider.rules.get()?, provider.mappings.extra.get()?);
    let mut seen = Vec::new();
    for rule in rules {
        let Some(subject) = rule.required.name.text()?.or(rule.cel.expression.text()?) else { continue };
        if seen.contains(&subject) {
            report.finding(bad_value(&path("claimValidationRules"), subject, "is in two rules", "keep one"));
        }
        seen.push(subject);
    }
    for extra in extras {
        let is_allowed =
            |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9') || b"/-._~%!$&'()*+,;=:".contains(&byte);
        if let Some(key) = extra.key.text()?.filter(|key| !key.bytes().all(is_allowed)) {
            let remedy = "use a domain and a path in lower case, as in example.com/team";
            report.finding(bad_value(&path("claimMappings.extra"), key, "is not a valid key", remedy));
        }
    }
    let username = &provider.mappings.username.expression;
    let is_verified = |expression: &Text| selects(expression, "email_verified");
    if selects(username, "email")
        && !is_verified(username)
        && !rules.iter().any(|rule| is_verified(&rule.cel.expression))
        && !extras.iter().any(|extra| is_verified(&extra.expression))
    {
        let problem =
            "it uses claims.email, which Kubernetes takes only where claims.email_verified is used too";
        let remedy = "add a claim validation rule with the expression claims.email_verified == true";
        // The text may only look like a use of the claim, as it does inside a string.
        report.finding(fault(&path("claimMappings.username.expression"), problem, remedy).warn_only());
    }
    Ok(())
}

/// Whether a CEL expression has the text `claims.NAME`.
fn selects(expression: &Text, name: &str) -> bool {
    let is_of_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let uses = expression.present().map_or("", String::as_str).split("claims.").skip(1);
    uses.filter_map(|rest| rest.strip_prefix(name)).any(|rest| !rest.starts_with(is_of_name))
}

/// These only warn, because the rest of the control plane runs without the provider.
fn check_identity_provider(index: usize, provider: &IdentityProvider, report: &mut Report) -> Known<()> {
    let path = |field: &str| entry_path("spec.configuration.oauth.identityProviders", index, field);
    let types = [
        ("BasicAuth", "basicAuth", &provider.basic_auth),
        ("GitHub", "github", &provider.github),
        ("GitLab", "gitlab", &provider.gitlab),
        ("Google", "google", &provider.google),
        ("HTPasswd", "htpasswd", &provider.htpasswd),
        ("Keystone", "keystone", &provider.keystone),
        ("LDAP", "ldap", &provider.ldap),
        ("OpenID", "openID", &provider.open_id),
        ("RequestHeader", "requestHeader", &provider.request_header),
    ];
    let kind = provider.kind.text()?.unwrap_or_default();
    let Some(&(_, field, block)) = types.iter().find(|(name, ..)| *name == kind) else {
        let remedy = ["use one of ", &types.map(|(name, ..)| name).join(", ")].concat();
        report.finding(bad_value(&path("type"), kind, "is not a type of provider", &remedy).warn_only());
        return Ok(());
    };
    let needed_by = &["the type ", kind].concat();
    let Some(block) = block.get()? else {
        report.finding(missing(&path(field), needed_by).warn_only());
        return Ok(());
    };
    let (name, secret) = match kind {
        "HTPasswd" => (".fileData.name", &block.file_data),
        "GitHub" | "GitLab" | "Google" | "OpenID" => (".clientSecret.name", &block.client_secret),
        _ => return Ok(()),
    };
    if secret.name.text()?.is_none() {
        report.finding(missing(&path(&[field, name].concat()), needed_by).warn_only());
    }
    Ok(())
}
