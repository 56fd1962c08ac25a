//! Writes to the API server over one connection, since a run of kubectl for each write would take far longer.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use reqwest::blocking::Client;
use reqwest::{Certificate, Method, StatusCode};
use serde_json::{Value, json};
use testbed::objects::text;

use crate::kubectl::Kubectl;
use crate::servers::{ApiServer, Workspace};

/// An API version with no schema, through which an object is stored whether or not it is valid.
const UNCHECKED: &str = "v0";

pub struct Server<'a> {
    kubectl: &'a Kubectl,
    client: Client,
    address: String,
    token: String,
    objects_stored: Cell<usize>,
}

/// One served version of a CRD. It is installed in an API group of its own, so that nothing is converted.
pub struct Served {
    pub api_version: String,
    pub name: String,
    pub schema: Value,
    group: String,
    version: String,
    plural: String,
}

pub struct Stored {
    pub object: Value,
    metadata: Value,
}

impl<'a> Server<'a> {
    pub fn new(api_server: &'a ApiServer, workspace: &Workspace) -> Result<Self> {
        // This fails only if a provider is installed already.
        #[allow(deprecated, reason = "the other provider is a large C build, and this is loopback")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let certificate = Certificate::from_pem(&std::fs::read(workspace.path("tls.crt"))?)?;
        let config: Value = serde_json::from_slice(&std::fs::read(&api_server.admin_config)?)?;
        Ok(Self {
            kubectl: &api_server.kubectl,
            client: Client::builder().no_proxy().tls_certs_only([certificate]).build()?,
            address: text(&config["clusters"][0]["cluster"]["server"]).to_owned(),
            token: text(&config["users"][0]["user"]["token"]).to_owned(),
            objects_stored: Cell::new(0),
        })
    }

    /// Installs the CRDs of our API groups from a file or folder.
    pub fn install(&self, crds: &Path) -> Result<Vec<Served>> {
        let flags = ["create", "--dry-run=client", "--validate=false", "--output=json", "-f"];
        let read = self.kubectl.run(&[&flags[..], &[&crds.to_string_lossy()]].concat(), &[])?.stdout;
        let mut kinds = Vec::new();
        for crd in serde_json::Deserializer::from_str(&read).into_iter::<Value>() {
            let spec = crd?["spec"].take();
            let is_ours = ["cluster.x-k8s.io", "hypershift.openshift.io"]
                .iter()
                .any(|it| text(&spec["group"]).ends_with(it));
            let versions = spec["versions"].as_array().into_iter().flatten();
            for version in versions.filter(|it| is_ours && it["served"] == true) {
                kinds.push(self.install_version(&spec, version.clone())?);
            }
        }
        self.kubectl.run(&["wait", "--for=condition=Established", "crd", "--all", "--timeout=5m"], &[])?;
        Ok(kinds)
    }

    fn install_version(&self, spec: &Value, mut version: Value) -> Result<Served> {
        let name = text(&version["name"]).to_owned();
        let kind = Served {
            api_version: format!("{}/{name}", text(&spec["group"])),
            name: text(&spec["names"]["kind"]).to_owned(),
            schema: version["schema"]["openAPIV3Schema"].clone(),
            group: format!("{name}.{}", text(&spec["group"])),
            version: name,
            plural: text(&spec["names"]["plural"]).to_owned(),
        };
        version["storage"] = true.into();
        let anything =
            json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let unchecked = json!({"name": UNCHECKED, "served": true, "storage": false, "schema": anything});
        let names = json!({"kind": kind.name, "plural": kind.plural});
        let crd = json!({
            "metadata": {"name": format!("{}.{}", kind.plural, kind.group)},
            "spec": {"group": kind.group, "scope": "Namespaced", "names": names, "versions": [version, unchecked]},
        });
        let (status, answer) =
            self.send(Method::POST, "apiextensions.k8s.io/v1/customresourcedefinitions", &crd)?;
        ensure!(status.is_success(), "cannot install {}: {}", kind.name, answer["message"]);
        Ok(kind)
    }

    /// The server's refusal of a create, or of an update from `earlier`. It refuses unknown fields, as for kubectl.
    pub fn dry_run(&self, kind: &Served, object: &Value, earlier: Option<&Stored>) -> Result<Option<String>> {
        const QUERY: &str = "?dryRun=All&fieldValidation=Strict";
        let (method, metadata, rest) = match earlier {
            Some(Stored { metadata, .. }) => {
                (Method::PUT, metadata.clone(), format!("/{}{QUERY}", text(&metadata["name"])))
            }
            None => (Method::POST, json!({"name": "new"}), QUERY.to_owned()),
        };
        match self.write(method, kind, &kind.version, &rest, object, metadata)? {
            (status, _) if status.is_success() => Ok(None),
            (StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY, answer) => {
                Ok(Some(text(&answer["message"]).to_owned()))
            }
            (status, answer) => bail!("the API server answered {status}: {answer}"),
        }
    }

    /// None for an object that cannot be stored even without a schema, such as one with a broken label.
    pub fn store(&self, kind: &Served, object: &Value) -> Result<Option<Stored>> {
        let name = format!("stored-{}", self.objects_stored.replace(self.objects_stored.get() + 1));
        let (status, answer) =
            self.write(Method::POST, kind, UNCHECKED, "", object, json!({"name": name}))?;
        let metadata = json!({"name": name, "resourceVersion": answer["metadata"]["resourceVersion"]});
        Ok(status.is_success().then(|| Stored { object: object.clone(), metadata }))
    }

    fn write(
        &self,
        method: Method,
        Served { group, plural, .. }: &Served,
        version: &str,
        rest_of_path: &str,
        object: &Value,
        metadata: Value,
    ) -> Result<(StatusCode, Value)> {
        let mut object = object.clone();
        object["apiVersion"] = format!("{group}/{version}").into();
        fill_as_webhooks_do(&mut object);
        for (key, value) in metadata.as_object().into_iter().flatten() {
            object["metadata"][key] = value.clone();
        }
        self.send(method, &format!("{group}/{version}/namespaces/default/{plural}{rest_of_path}"), &object)
    }

    fn send(&self, method: Method, path: &str, body: &Value) -> Result<(StatusCode, Value)> {
        let request = self.client.request(method, format!("{}/apis/{path}", self.address));
        let request = request.bearer_auth(&self.token).header("Content-Type", "application/json");
        let response = request.body(body.to_string()).send()?;
        Ok((response.status(), serde_json::from_slice(&response.bytes()?)?))
    }
}

/// Stands in for upstream's mutating webhooks, which fill in these required fields before a schema is applied.
fn fill_as_webhooks_do(object: &mut Value) {
    let (path, default): (&[_], _) = match text(&object["kind"]) {
        "HostedCluster" | "NodePool" => (&["release", "image"], json!("example.com/release:latest")),
        "MachineDeployment" => (&["selector"], json!({})),
        _ => return,
    };
    let spec = object.get_mut("spec").filter(|spec| spec.is_object());
    let field = spec.and_then(|spec| {
        path.iter()
            .try_fold(spec, |value, key| (value.is_object() || value.is_null()).then(|| &mut value[key]))
    });
    if let Some(field) = field.filter(|field| field.is_null() || **field == "") {
        *field = default;
    }
}
