//! The fixtures of `e2e.bats`: each rule's examples as kwctl takes them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cluster_lifecycle_engine::judge::RULES;
use serde_json::json;

use crate::examples::Example;
use crate::wapc::policy;
use crate::world::{CAN_I, GET, HostCall, IMAGE, LIST, LIST_ALL};

/// Writes `RULE/{bad,fixed}.json` with the settings to run them under, and the host calls that each makes.
pub fn write(folder: &Path) -> Result<()> {
    for rule in RULES {
        let folder = folder.join(rule.id);
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let settings = json!({"rules": {rule.id: "deny"}});
        fs::write(folder.join("settings.json"), format!("{settings:#}\n"))?;
        for (name, example) in ["bad", "fixed"].into_iter().zip(Example::of(rule)?) {
            let request = example.request();
            let host_calls = policy().validate(&request, &settings, &example.world())?.host_calls;
            let review =
                json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
            fs::write(folder.join(format!("{name}.json")), format!("{review:#}\n"))?;
            let replay: String = host_calls.iter().map(exchange).collect::<Result<_>>()?;
            fs::write(
                folder.join(format!("{name}.replay.yml")),
                if replay.is_empty() { "[]\n" } else { &replay },
            )?;
        }
    }
    Ok(())
}

/// One entry of a file for kwctl's `--replay-host-capabilities-interactions`.
fn exchange(call: &HostCall) -> Result<String> {
    let (tag, fields) = match call.capability.as_str() {
        GET => ("KubernetesGetResource", call.request.clone()),
        LIST => ("KubernetesListResourceNamespace", call.request.clone()),
        LIST_ALL => ("KubernetesListResourceAll", call.request.clone()),
        CAN_I => {
            let [review, disable_cache] =
                ["subject_access_review", "disable_cache"].map(|key| &call.request[key]);
            ("KubernetesCanI", json!({"request": review, "disable_cache": disable_cache}))
        }
        IMAGE => ("OciManifestAndConfig", json!({"image": call.request})),
        other => bail!("kwctl cannot replay {other}"),
    };
    let mut yaml = format!("- type: Exchange\n  request: |\n    !{tag}\n");
    for (key, value) in fields.as_object().into_iter().flatten() {
        writeln!(yaml, "    {key}: {value}")?;
    }
    match &call.answer {
        Ok(json) => writeln!(yaml, "  response:\n    type: Success\n    payload: |\n      {json}")?,
        Err(error) => writeln!(yaml, "  response:\n    type: Error\n    message: {}", json!(error))?,
    }
    Ok(yaml)
}
