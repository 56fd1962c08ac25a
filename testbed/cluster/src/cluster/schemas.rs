//! The checker's `crd-schema` beside a real API server: seeded changes anywhere in the schemas, judged by both.

mod changes;
mod server;
mod values;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};
use testbed::files::{files_in, in_project, read_document};
use testbed::objects::text;
use testbed::programs::{built_checker, find};

use self::server::{Served, Server, Stored};
use crate::servers::{ApiServer, Workspace};

pub const TITLE: &str = "the checker and the API server agree on what fits a schema";

const OWN_CRDS: &str = "testbed/cluster/src/cluster/schemas/widgets.yaml";
const CHANGES: usize = 3_000;
const SHOWN: usize = 40;

/// One write, and the API server's answer.
struct Trial {
    earlier: Option<Value>,
    object: Value,
    /// What was done to the object.
    edit: String,
    refusal: Option<String>,
}

/// It starts servers of its own, since it needs no policy. Our own CRD is always tried, and then any in `crds`.
pub fn test(crds: Option<&Path>) -> Result<()> {
    let workspace = Workspace::new()?;
    let api_server = ApiServer::start(&find(ApiServer::PROGRAMS)?, &workspace)?;
    let (server, checker) = (Server::new(&api_server, &workspace)?, built_checker("dev")?);
    reads_the_cluster(&api_server, &checker, &workspace)?;
    let seed = std::env::var("SEED").map_or(Ok(1), |seed| seed.parse())?;
    let outcomes = [in_project(OWN_CRDS).as_path()]
        .into_iter()
        .chain(crds)
        .map(|crds| {
            let trials = trials(&server, &server.install(crds)?, &mut Rng::with_seed(seed))?;
            compare(&trials, &denials(&checker, crds, &trials, &workspace)?)
        })
        .collect::<Vec<_>>();
    outcomes.into_iter().collect()
}

/// Under `--live`, both the CRD and the earlier version of a kind that no rule knows come from the cluster.
fn reads_the_cluster(api_server: &ApiServer, checker: &Path, workspace: &Workspace) -> Result<()> {
    let widget = |spec: Value| {
        let api_version = "infrastructure.cluster.x-k8s.io/v1";
        json!({"apiVersion": api_version, "kind": "Widget", "metadata": {"name": "a"}, "spec": spec})
    };
    api_server.kubectl.install_crds(&in_project(OWN_CRDS))?;
    api_server.kubectl.run(&["create", "-f", "-"], &[widget(json!({"size": "small", "region": "east"}))])?;
    for (spec, code) in [(json!({"size": "large"}), 0), (json!({"size": "small", "region": "west"}), 1)] {
        let mut command = workspace.command(checker);
        command.args(["--live", "--kubeconfig"]).arg(&api_server.admin_config);
        let output = command.arg(workspace.write("widget.json", widget(spec))).output()?;
        ensure!(output.status.code() == Some(code), "with --live, expected exit {code}: {output:?}");
    }
    Ok(())
}

/// The objects of one kind and version that changes start from.
#[derive(Default)]
struct Stock {
    valid: Vec<Stored>,
    /// These are as if stored before their CRD grew stricter.
    invalid: Vec<Stored>,
}

/// Accepted objects join the stock, so that later changes reach deeper into the schemas.
fn trials(server: &Server, kinds: &[Served], rng: &mut Rng) -> Result<Vec<Trial>> {
    let mut stocks = kinds.iter().map(|kind| first_stock(server, kind, rng)).collect::<Result<Vec<_>>>()?;
    let places_in = |(index, kind): (usize, &Served)| {
        changes::places(&kind.schema).into_iter().map(move |it| (index, it))
    };
    let places: Vec<_> = kinds.iter().enumerate().flat_map(places_in).collect();

    let mut trials = Vec::new();
    while trials.len() < CHANGES {
        let (index, place) = &places[rng.usize(..places.len())];
        let (kind, stock) = (&kinds[*index], &mut stocks[*index]);
        let starts_invalid = !stock.invalid.is_empty() && rng.u8(..6) == 0;
        let choices = if starts_invalid { &stock.invalid } else { &stock.valid };
        let start = &choices[rng.usize(..choices.len())];
        let mut object = start.object.clone();
        let edit = changes::make(&mut object, &kind.schema, place, rng);
        if object == start.object {
            continue;
        }
        let earlier = Some(start).filter(|_| starts_invalid || rng.u8(..3) > 0);
        let refusal = server.dry_run(kind, &object, earlier)?;
        let earlier = earlier.map(|earlier| earlier.object.clone());
        match &refusal {
            None if !starts_invalid => stock.valid.extend(server.store(kind, &object)?),
            Some(why) if !starts_invalid && could_have_been_stored(why) && rng.u8(..4) == 0 => {
                stock.invalid.extend(server.store(kind, &object)?);
            }
            _ => {}
        }
        trials.push(Trial { earlier, object, edit, refusal });
    }
    Ok(trials)
}

/// A CRD grows stricter in its bounds and rules. It has never stored an unknown field or a wrong type.
fn could_have_been_stored(refusal: &str) -> bool {
    !refusal.contains("unknown field") && !refusal.contains("must be of type")
}

/// The healthy objects of the table cases, and small ones that are made from the schema.
fn first_stock(server: &Server, kind: &Served, rng: &mut Rng) -> Result<Stock> {
    let files = files_in(&in_project("testbed/cases/objects"))?;
    let mut candidates = files.iter().map(|file| read_document(file)).collect::<Result<Vec<_>>>()?;
    candidates.retain(|object| object["apiVersion"] == *kind.api_version && object["kind"] == *kind.name);
    candidates
        .extend((0..10).map(|_| json!({"spec": values::fitting(&kind.schema["properties"]["spec"], rng)})));

    let (mut stock, mut last_refusal) = (Stock::default(), None);
    for candidate in candidates {
        let object = json!({"apiVersion": kind.api_version, "kind": kind.name, "metadata": {}, "spec": candidate["spec"]});
        match server.dry_run(kind, &object, None)? {
            None => stock.valid.extend(server.store(kind, &object)?),
            refusal => last_refusal = refusal,
        }
    }
    ensure!(!stock.valid.is_empty(), "found no valid {} to start from: {last_refusal:?}", kind.name);
    Ok(stock)
}

/// Runs the checker once on all trials, and gives a denial for each that has one, by its position.
fn denials(
    checker: &Path,
    crds: &Path,
    trials: &[Trial],
    workspace: &Workspace,
) -> Result<HashMap<usize, String>> {
    let list = |name: &str, object_of: fn(&Trial) -> Option<&Value>| {
        let items = trials.iter().enumerate().filter_map(|(index, trial)| {
            let mut object = object_of(trial)?.clone();
            object["metadata"]["name"] = format!("trial-{index}").into();
            Some(object)
        });
        workspace.write(name, json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items)}))
    };
    let settings =
        workspace.write("settings.json", json!({"rules": {"all": "ignore", "crd-schema": "deny"}}));
    let mut command = workspace.command(checker);
    command
        .arg("--format=json")
        .arg("--settings")
        .arg(settings)
        .arg("--crds")
        .arg(std::path::absolute(crds)?);
    command.arg("--previous").arg(list("earlier.json", |trial| trial.earlier.as_ref()));
    let output = command.arg(list("now.json", |trial| Some(&trial.object))).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(matches!(output.status.code(), Some(0 | 1)), "the checker failed: {errors}");

    let report: Value = serde_json::from_slice(&output.stdout)?;
    let findings = report["findings"].as_array().into_iter().flatten();
    let denials = findings.filter(|finding| finding["severity"] == "deny" && finding["rule"] == "crd-schema");
    let entry = |finding: &Value| {
        let index = text(&finding["name"]).trim_start_matches("trial-").parse()?;
        Ok((index, format!("{}: {}", text(&finding["path"]), text(&finding["message"]))))
    };
    denials.map(entry).collect()
}

/// The target is no wrong denial, and at most 1 in 100 refusals missed. What is unverified counts as missed.
fn compare(trials: &[Trial], denials: &HashMap<usize, String>) -> Result<()> {
    let (mut wrong, mut missed) = (Vec::new(), Vec::new());
    for (index, Trial { earlier, object, edit, refusal }) in trials.iter().enumerate() {
        let write = if earlier.is_some() { "update" } else { "create" };
        let describe = |said: &str| format!("{write} of a {}, {edit}: {said:.400}", text(&object["kind"]));
        match (refusal, denials.get(&index)) {
            (None, Some(denial)) => wrong.push(format!("wrongly denied the {}", describe(denial))),
            (Some(refusal), None) => missed.push(format!("missed the {}", describe(refusal))),
            _ => {}
        }
    }
    let refused = trials.iter().filter(|trial| trial.refusal.is_some()).count();
    let updates = trials.iter().filter(|trial| trial.earlier.is_some()).count();
    println!(
        "    {} changes, {updates} of them updates: the API server refused {refused}; the checker missed {} and wrongly denied {}",
        trials.len(),
        missed.len(),
        wrong.len(),
    );
    wrong.iter().chain(&missed).take(SHOWN).for_each(|difference| println!("      {difference}"));
    ensure!((CHANGES / 5..CHANGES * 4 / 5).contains(&refused), "the changes are too one-sided to prove much");
    ensure!(wrong.is_empty() && missed.len() * 100 <= refused, "the checker misses its target");
    Ok(())
}
