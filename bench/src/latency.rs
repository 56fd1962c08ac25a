//! Time through the real policy-server, on loopback, beside an empty policy and a peer in Rego.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use crate::workload::{self, MAY_LOOK_UP};
use crate::{Targets, heading, quantile};
use cluster_test::servers::{ApiServer, POLICY_SERVER_ACCOUNT, Server, Workspace, wait_until};
use testbed::files::{in_project, read_document};
use testbed::programs::{find, make, run};

/// The median and the 99th percentile.
const SHARES: [f64; 2] = [0.5, 0.99];
const ROUNDS: usize = 7;
const REQUESTS_A_ROUND: usize = 500;
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub fn through_policy_server(targets: &mut Targets) -> Result<()> {
    let Some([policy_server, kwctl]) =
        or_skip("time through policy-server", find(["policy-server", "kwctl"]))
    else {
        return Ok(());
    };
    run(make("policy.wasm").arg("empty-policy.wasm"))?;
    let workspace = Workspace::new()?;
    let mut modules = vec![
        ("ours", in_project("policy.wasm"), "kubewarden-wapc"),
        ("empty", in_project("empty-policy.wasm"), "kubewarden-wapc"),
    ];
    if let Some([opa, tar]) = or_skip("the Rego peer", find(["opa", "tar"])) {
        run(workspace
            .command(&opa)
            .args(["build", "--target=wasm", "--entrypoint=peer/main"])
            .arg(in_project("bench/rego")))?;
        run(workspace.command(&tar).args(["-xzf", "bundle.tar.gz"]))?;
        modules.push(("rego", workspace.path("policy.wasm"), "opa"));
    }
    let entry = |(name, module, mode): &(&str, PathBuf, &str)| {
        Ok((name.to_string(), annotated(name, module, mode, &kwctl, &workspace)?))
    };
    let policies = modules.iter().map(entry).collect::<Result<Map<_, _>>>()?;

    let api_server = or_skip("requests with a lookup", find(ApiServer::PROGRAMS))
        .map(|programs| open_api_server(&programs, &workspace))
        .transpose()?;
    let mut command = workspace.command(&policy_server);
    match &api_server {
        Some(api_server) => command.env("KUBECONFIG", &api_server.policy_server_config),
        None => command.arg("--ignore-kubernetes-connection-failure"),
    };
    let server = Server::policy_server(command, &policies.into(), &workspace)?;
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .timeout_global(Some(Duration::from_secs(10)))
        .build()
        .into();
    let client = Client { agent, port: server.port, deadline: Instant::now() + TIME_LIMIT };

    heading(
        "Time through policy-server",
        &["Request", "Policy", "Median, µs", "99th percentile, µs", "Interquartile range, µs"],
    );
    let names: Vec<_> = modules.iter().map(|(name, ..)| *name).collect();
    for (name, request) in &workload::requests()? {
        let looks_up = MAY_LOOK_UP.contains(&name.as_str());
        if looks_up && api_server.is_none() {
            continue;
        }
        let timings = client.time(&names, request)?;
        for (policy, timings) in names.iter().zip(&timings) {
            let [median, tail] = SHARES.map(|share| timings.describe(share));
            println!("| {name} | {policy} | {median} | {tail} | {:.0} |", timings.interquartile_range());
        }
        let is_no_slower = SHARES.iter().all(|share| timings[0].is_within_noise_of(&timings[1], *share));
        targets.check(
            looks_up || is_no_slower,
            format!("{name}: no slower than the empty policy, within noise"),
        );
    }
    Ok(())
}

fn or_skip<T>(what: &str, programs: Result<T>) -> Option<T> {
    programs.map_err(|missing| println!("\nSKIPPED {what}: {missing}")).ok()
}

/// policy-server takes only annotated modules. This gives the module's entry in its configuration.
fn annotated(name: &str, module: &Path, mode: &str, kwctl: &Path, workspace: &Workspace) -> Result<Value> {
    let mut metadata = read_document(&in_project("metadata.yml"))?;
    metadata["executionMode"] = json!(mode);
    let output = workspace.path(&format!("{name}.wasm"));
    let mut annotate = workspace.command(kwctl);
    annotate.args(["annotate", "--metadata-path"]).arg(workspace.write("metadata.yml", &metadata));
    run(annotate.arg("--output-path").arg(&output).arg(module))?;
    // A Rego policy is sent every object of each kind that it is granted.
    let grants = if name == "ours" { metadata["contextAwareResources"].take() } else { json!([]) };
    Ok(json!({
        "module": format!("file://{}", output.display()),
        "contextAwareResources": grants,
        "hostCapabilities": ["*"],
        "settings": workload::settings()?,
    }))
}

fn open_api_server(programs: &[PathBuf; 3], workspace: &Workspace) -> Result<ApiServer> {
    let api_server = ApiServer::start(programs, workspace)?;
    let kubectl = &api_server.kubectl;
    kubectl.install_missing_crds()?;
    kubectl.create_namespace("clusters")?;
    for (platform, resource) in [("rosa", "rosamachinepools"), ("cluster-api", "clusters.cluster.x-k8s.io")] {
        kubectl
            .run(&["apply", "-f", &in_project(format!("deploy/{platform}.yaml")).to_string_lossy()], &[])?;
        wait_until("the RBAC counts", || kubectl.may(POLICY_SERVER_ACCOUNT, &["list", resource]))?;
    }
    Ok(api_server)
}

struct Client {
    agent: ureq::Agent,
    port: u16,
    deadline: Instant,
}

impl Client {
    /// The policies take turns request by request, so noise falls on all alike.
    fn time(&self, policies: &[&str], request: &Value) -> Result<Vec<Timings>> {
        let body =
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
                .to_string();
        let mut allowed = Vec::new();
        for policy in policies {
            let answer = serde_json::from_str::<Value>(&self.send(policy, &body)?)?["response"].take();
            ensure!(
                answer["status"]["code"] != 500 && answer["warnings"].is_null(),
                "{policy} answered {answer}"
            );
            allowed.push(answer["allowed"] == true);
        }
        ensure!(allowed.get(2).is_none_or(|peer| *peer == allowed[0]), "the peer gives another verdict");

        let mut timings = vec![Timings::default(); policies.len()];
        for _ in 0..ROUNDS {
            let mut samples = vec![Vec::new(); policies.len()];
            for turn in 0..REQUESTS_A_ROUND {
                // The rounds go through every order, since a policy is affected by what the one before left in the caches.
                let mut order: Vec<_> =
                    (0..policies.len()).map(|offset| (turn / 2 + offset) % policies.len()).collect();
                order[1..].rotate_left(turn % 2);
                for index in order {
                    let start = Instant::now();
                    self.send(policies[index], &body)?;
                    samples[index].push(start.elapsed().as_secs_f64() * 1e6);
                }
            }
            timings.iter_mut().zip(samples).for_each(|(timings, round)| timings.0.push(round));
        }
        Ok(timings)
    }

    fn send(&self, policy: &str, body: &str) -> Result<String> {
        ensure!(Instant::now() < self.deadline, "the load did not finish within {TIME_LIMIT:?}");
        let post = self.agent.post(format!("http://127.0.0.1:{}/validate/{policy}", self.port));
        Ok(post.content_type("application/json").send(body)?.body_mut().read_to_string()?)
    }
}

/// One policy's times in microseconds, round by round.
#[derive(Clone, Default)]
struct Timings(Vec<Vec<f64>>);

impl Timings {
    /// The middle, lowest and highest of the rounds' own quantiles.
    fn across_rounds(&self, share: f64) -> [f64; 3] {
        let rounds: Vec<_> = self.0.iter().map(|samples| quantile(samples, share)).collect();
        [0.5, 0.0, 1.0].map(|share| quantile(&rounds, share))
    }

    fn interquartile_range(&self) -> f64 {
        self.across_rounds(0.75)[0] - self.across_rounds(0.25)[0]
    }

    /// A difference counts as noise if it is within the other policy's own spread. That is the spread
    /// between its rounds, or between its requests if that is wider.
    fn is_within_noise_of(&self, other: &Self, share: f64) -> bool {
        let [middle, lowest, highest] = other.across_rounds(share);
        self.across_rounds(share)[0] <= middle + (highest - lowest).max(other.interquartile_range())
    }

    fn describe(&self, share: f64) -> String {
        let [middle, lowest, highest] = self.across_rounds(share);
        format!("{middle:.0} ({lowest:.0} to {highest:.0})")
    }
}
