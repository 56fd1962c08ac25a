//! `--live`, against a stand-in for an API server. `make cluster-test` tries a real one.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::project::{CLEAN, Project, Run, cluster, pool};

const LIVE: &str = "--live --kubeconfig config a.yaml";
const API: &str = "/apis/hypershift.openshift.io/v1beta1";

type Reply = (u16, Value);

/// Gives the first line of each request so far.
fn serve(project: &Project, reply: fn(&str) -> Option<Reply>) -> Arc<Mutex<Vec<String>>> {
    let (server, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<_>>>::default());
    let config = json!({
        "current-context": "a",
        "clusters": [{"name": "a", "cluster": {"server": format!("http://{}", server.local_addr().unwrap())}}],
        "contexts": [
            {"name": "a", "context": {"cluster": "a"}},
            {"name": "in-fleet", "context": {"cluster": "a", "namespace": "fleet"}},
        ],
    });
    project.write("config", config.to_string());
    let log = requests.clone();
    std::thread::spawn(move || {
        for stream in server.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|it| !it.is_empty())
                .collect();
            log.lock().unwrap().push(head[0].clone());
            let (code, body) = reply(head[0].split(' ').nth(1).unwrap()).unwrap_or(refusal(404));
            write!(&stream, "HTTP/1.1 {code} -\r\nConnection: close\r\n\r\n{body}").unwrap();
        }
    });
    requests
}

fn refusal(code: u16) -> Reply {
    (code, json!({"kind": "Status", "status": "Failure", "code": code, "message": "refused"}))
}

fn page(kind: &str, name: &str, version: &str, next: &str) -> Reply {
    let spec = json!({"clusterName": "prod", "release": {"image": format!("example.com/ocp:{version}")}});
    let item = json!({"metadata": {"name": name, "namespace": "fleet"}, "spec": spec});
    let api_version = "hypershift.openshift.io/v1beta1";
    (
        200,
        json!({"apiVersion": api_version, "kind": format!("{kind}List"), "metadata": {"continue": next}, "items": [item]}),
    )
}

fn whole_fleet(target: &str) -> Option<Reply> {
    match target.strip_prefix(API)?.split_once('?')? {
        ("/hostedclusters", query) if query.contains("continue=more") => {
            Some(page("HostedCluster", "prod", "4.18.5", ""))
        }
        ("/hostedclusters", _) => Some(page("HostedCluster", "other", "4.18.5", "more")),
        ("/nodepools", _) => Some(page("NodePool", "workers", "4.15.9", "")),
        _ => None,
    }
}

#[test]
fn earlier_versions_and_lookups_come_from_the_cluster_and_nothing_is_written() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    let requests = serve(&project, whole_fleet);
    let unasked = Run::of(project.checker("a.yaml").env("KUBECONFIG", "config"));
    assert_eq!((unasked.code, requests.lock().unwrap().len()), (0, 0));

    assert_eq!(project.denials(LIVE), ["stranded-pool a.yaml:6"]);
    assert_eq!(
        Run::of(project.checker("--format json --live").env("KUBECONFIG", "config")).json()["objects"],
        3
    );
    assert!(requests.lock().unwrap().iter().all(|request| request.starts_with("GET ")));
}

#[test]
fn what_is_forbidden_is_not_taken_for_nothing() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    serve(
        &project,
        |target| if target.contains("nodepools") { Some(refusal(403)) } else { whole_fleet(target) },
    );
    assert_eq!(project.denials(LIVE), CLEAN);
    assert!(project.verdicts(LIVE).contains(&"unverified stranded-pool prod".into()));
    project.write("a.yaml", pool("4.18.5"));
    assert!(
        project.json(LIVE).not_checked()[0]
            .contains("forbidden to list NodePool (nodepools.hypershift.openshift.io)")
    );
}

#[test]
fn leave_to_read_one_namespace_is_enough() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    serve(&project, |target| match target.contains("/namespaces/fleet/") {
        true => whole_fleet(&target.replace("/namespaces/fleet", "")),
        false => Some(refusal(403)),
    });
    assert_eq!(project.denials(&format!("--context in-fleet {LIVE}")), ["stranded-pool a.yaml:6"]);
}

#[test]
fn a_cluster_that_cannot_be_read_exits_2() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    project.check(LIVE).assert_refused("--live: ");
    serve(&project, |_| Some(refusal(401)));
    project.check(LIVE).assert_refused("it answered 401");
    project.check(&format!("--context absent {LIVE}")).assert_refused("absent");
    project.check("--context a a.yaml").assert_refused("--live");
}

#[test]
fn what_has_no_namespace_is_asked_for_under_none() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    let requests = serve(&project, whole_fleet);
    project.check(LIVE);
    let network = "GET /apis/config.openshift.io/v1/networks/cluster";
    assert!(requests.lock().unwrap().iter().any(|request| request.starts_with(network)), "{requests:?}");
}

#[test]
fn a_kubeconfig_may_log_in_with_oidc() {
    let project = Project::with(&[("a.yaml", cluster("4.19.2"))]);
    serve(&project, whole_fleet);
    // The token's claims say that it expires in 2100, so it needs no refresh.
    let provider = json!({"name": "oidc", "config": {"id-token": "e30.eyJleHAiOjQxMDI0NDQ4MDB9.e30"}});
    let mut config: Value = serde_json::from_str(&project.read("config")).unwrap();
    config["users"] = json!([{"name": "a", "user": {"auth-provider": provider}}]);
    config["contexts"][0]["context"]["user"] = "a".into();
    project.write("config", config.to_string());
    assert_eq!(project.denials(LIVE), ["stranded-pool a.yaml:6"]);
}
