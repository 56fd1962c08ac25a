//! A HostedCluster's `spec.configuration`, which holds OpenShift's own settings for the guest cluster.

use super::values::Named;
use crate::read::{Flag, Known, LongList, Optional, ShortList, Text, view};

view! {
    pub struct Configuration {
        "apiServer" => api_server: Optional<Box<ApiServerConfiguration>>,
        "authentication" => authentication: Optional<Box<Authentication>>,
        "image" => image: Optional<Box<ImageConfiguration>>,
        "network" => network: NetworkConfiguration,
        "node" => node: NodeConfiguration,
        "oauth" => oauth: OAuth,
        "proxy" => proxy: Proxy,
    }

    pub struct NetworkConfiguration { "serviceNodePortRange" => node_port_range: Text }

    pub struct NodeConfiguration { "minimumKubeletVersion" => minimum_kubelet_version: Text }

    pub struct Proxy {
        "httpProxy" => http: Text,
        "httpsProxy" => https: Text,
        "noProxy" => no_proxy: Text,
        "readinessEndpoints" => readiness_endpoints: LongList<Text>,
        "trustedCA" => trusted_ca: Named,
    }

    pub struct ImageConfiguration {
        "additionalTrustedCA" => trusted_ca: Named,
        "allowedRegistriesForImport" => allowed_for_import: LongList<RegistryLocation>,
        "externalRegistryHostnames" => external_hostnames: LongList<Text>,
        "imageStreamImportMode" => import_mode: Text,
        "registrySources" => sources: RegistrySources,
    }

    pub struct RegistryLocation { "domainName" => domain: Text, "insecure" => insecure: Flag }

    pub struct RegistrySources {
        "allowedRegistries" => allowed: LongList<Text>,
        "blockedRegistries" => blocked: LongList<Text>,
        "containerRuntimeSearchRegistries" => searched: LongList<Text>,
        "insecureRegistries" => insecure: LongList<Text>,
    }

    pub struct ApiServerConfiguration {
        "servingCerts" => serving: ServingCertificates,
        "tlsSecurityProfile" => tls_profile: Optional<TlsProfile>,
    }

    pub struct ServingCertificates { "namedCertificates" => named: ShortList<NamedCertificate> }

    pub struct NamedCertificate { "names" => names: ShortList<Text>, "servingCertificate" => secret: Named }

    pub struct TlsProfile { "type" => kind: Text, "custom" => custom: Optional<CustomTls> }

    pub struct CustomTls { "ciphers" => ciphers: LongList<Text>, "minTLSVersion" => lowest_version: Text }

    pub struct Authentication { "type" => kind: Text, "oidcProviders" => providers: ShortList<OidcProvider> }

    pub struct OidcProvider {
        "issuer" => issuer: OidcIssuer,
        "claimMappings" => mappings: ClaimMappings,
        "claimValidationRules" => rules: ShortList<ClaimRule>,
    }

    pub struct OidcIssuer { "issuerURL" => url: Text }

    pub struct ClaimMappings { "username" => username: TokenClaim, "extra" => extra: ShortList<ExtraClaim> }

    /// A claim of a token, by its name or as a CEL expression.
    pub struct TokenClaim { "claim" => name: Text, "expression" => expression: Text }

    pub struct ExtraClaim { "key" => key: Text, "valueExpression" => expression: Text }

    pub struct ClaimRule { "requiredClaim" => required: TokenClaim, "cel" => cel: TokenClaim }

    pub struct OAuth { "identityProviders" => providers: ShortList<IdentityProvider> }

    pub struct IdentityProvider {
        "type" => kind: Text,
        "basicAuth" => basic_auth: Optional<ProviderSecrets>,
        "github" => github: Optional<ProviderSecrets>,
        "gitlab" => gitlab: Optional<ProviderSecrets>,
        "google" => google: Optional<ProviderSecrets>,
        "htpasswd" => htpasswd: Optional<ProviderSecrets>,
        "keystone" => keystone: Optional<ProviderSecrets>,
        "ldap" => ldap: Optional<ProviderSecrets>,
        "openID" => open_id: Optional<ProviderSecrets>,
        "requestHeader" => request_header: Optional<ProviderSecrets>,
    }

    /// The Secrets that an identity provider may need. Its type decides which of them it does.
    pub struct ProviderSecrets { "clientSecret" => client_secret: Named, "fileData" => file_data: Named }
}

impl Configuration {
    /// Whether users log in through an external OIDC provider, in place of the built-in OAuth server.
    pub fn uses_oidc(&self) -> Known<bool> {
        self.authentication.get()?.map_or(Ok(false), |authentication| authentication.kind.is("OIDC"))
    }
}
