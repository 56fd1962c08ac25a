//! The costliest requests that we could build within the 2 MiB that the host passes.

use serde_json::{Value, json};

use testbed::objects::{base, merge, patched, release, request};
use testbed::world::World;

pub const MAX_FUEL: u64 = 300_000_000;
pub const MAX_MEMORY: usize = 64 << 20;
const MAX_PAYLOAD: usize = 2 << 20;
/// A placeholder in an object. It is replaced by JSON that is too big, or too deep, to build as a `Value`.
const HOLE: &str = "HOLE";

pub struct Hostile {
    pub name: &'static str,
    pub payload: Vec<u8>,
    pub world: World,
    /// What the answer must say.
    pub mentions: &'static str,
}

/// As many items as fit in `room` bytes, between these brackets.
fn repeated(brackets: [char; 2], room: usize, item: impl Fn(usize) -> String) -> String {
    let mut text = String::from(brackets[0]);
    for next in (0..).map(item) {
        if text.len() + next.len() + 1 > room {
            break;
        }
        text.extend([next.as_str(), ","]);
    }
    text.trim_end_matches(',').to_owned() + &brackets[1].to_string()
}

fn list(item: impl Fn(usize) -> String) -> impl Fn(usize) -> String {
    move |room| repeated(['[', ']'], room, &item)
}

fn quoted(unit: &'static str) -> impl Fn(usize) -> String {
    move |room| format!("\"{}\"", unit.repeat((room - 2) / unit.len()))
}

fn hostile(
    name: &'static str,
    request: &Value,
    fill: impl Fn(usize) -> String,
    mentions: &'static str,
) -> Hostile {
    let (frame, hole) = (json!({"request": request, "settings": {}}).to_string(), json!(HOLE).to_string());
    let room = (MAX_PAYLOAD - frame.len()) / frame.matches(&hole).count();
    let payload = frame.replace(&hole, &fill(room)).into_bytes();
    assert!(
        (MAX_PAYLOAD * 9 / 10..=MAX_PAYLOAD).contains(&payload.len()),
        "{name} has {} bytes",
        payload.len()
    );
    let pool = |index| patched("nodepool", json!({"metadata": {"name": format!("pool-{index}")}}));
    Hostile {
        name,
        payload,
        world: World::of(
            (0..20).map(pool).chain(["hostedcluster", "supported-versions"].map(base)).collect(),
        ),
        mentions,
    }
}

pub fn all() -> Vec<Hostile> {
    let create = |name, patch| request(&patched(name, patch), None);
    let cluster = |patch| create("hostedcluster", patch);
    let annotated = |annotations| cluster(json!({"metadata": {"annotations": annotations}}));
    let upgrade = |patch, change: &Value| {
        let old = patched("hostedcluster", patch);
        request(&merge(old.clone(), change), Some(&old))
    };
    let networks = cluster(json!({"spec": {"networking": {"machineNetwork": HOLE}}}));
    let tenancy = create("awsmachine", json!({"spec": {"tenancy": HOLE}}));
    let variables = create("cluster", json!({"spec": {"topology": {"variables": HOLE}}}));
    let variable = |entry: &str| {
        let ranges = [entry; 128].join(",");
        let addons =
            format!(r#"{{"serviceLoadBalancer":{{"configuration":{{"addressRanges":[{ranges}]}}}}}}"#);
        format!(r#"{{"value":{{"addons":{addons}}}}}"#)
    };
    let ranges = json!({"addons": {"serviceLoadBalancer": {"configuration": {"addressRanges": HOLE}}}});
    let ranges = create(
        "cluster",
        json!({"spec": {"topology": {"variables": [{"name": "clusterConfig", "value": ranges}]}}}),
    );
    let all_overlap = |prefix: u8| {
        (0..128).map(|index| json!({"cidr": format!("fd00:{index:x}::/{prefix}")})).collect::<Vec<_>>()
    };
    let overlapping = |prefix| {
        let lists = json!({"machineNetwork": all_overlap(prefix), "clusterNetwork": all_overlap(prefix), "serviceNetwork": all_overlap(prefix)});
        json!({"spec": {"networking": lists, "controlPlaneRelease": HOLE}})
    };
    let lists = json!({"status": {"version": {"history": HOLE, "availableUpdates": HOLE}}});
    let entry =
        |index| format!(r#"{{"image":"example.com/ocp@sha256:{index:064}","version":"4.18.{index}"}}"#);
    let annotation = |value: &'static str| {
        move |room| repeated(['{', '}'], room, |index| format!(r#""{index:x}":{value}"#))
    };
    let nested = |room: usize| "[".repeat(room / 2) + &"]".repeat(room / 2);
    let zeros = || list(|_| "0".into());
    // Each part that is costly for its size, at its limit, with the costliest filler in the rest.
    let releases: Vec<_> =
        (0..2000).map(|index| json!({"image": format!("{index:x}"), "version": "4.1.1"})).collect();
    let conditional: Vec<_> = releases.iter().map(|release| json!({"release": release})).collect();
    let notes: serde_json::Map<_, _> = (0..10_000).map(|index| (format!("{index:x}"), json!("x"))).collect();
    let status = json!({"version": {"history": releases, "availableUpdates": releases, "conditionalUpdates": conditional}});
    let everything = merge(overlapping(8), &json!({"metadata": {"annotations": notes}, "status": status}));
    let mut everything = upgrade(everything, &merge(overlapping(9), &release("4.19.2")));
    everything["object"]["status"] = Value::Null;
    let image = json!({"spec": {"release": {"image": HOLE}}});
    let long_tag = |room: usize| format!("\"a:{}\"", "4".repeat(room - 4));
    let labels = |value| {
        (0..1_000).map(|index| (format!("{index:x} "), json!(value))).collect::<serde_json::Map<_, _>>()
    };
    let relabel = upgrade(
        json!({"spec": {"labels": labels("a b"), "controlPlaneRelease": HOLE}}),
        &json!({"spec": {"labels": labels("b c")}}),
    );
    let risky = format!(r#"{{"risks":[{0},{0}],"conditions":[{0}]}}"#, ["{}"; 8].join(","));
    let updates = upgrade(json!({"status": {"version": {"conditionalUpdates": HOLE}}}), &release("4.19.3"));
    let blocks = |prefix: u8| json!({"cidrBlocks": (0..128).map(|index| format!("fd00:{index:x}::/{prefix}")).collect::<Vec<_>>()});
    let cluster_with = |prefix| {
        patched(
            "cluster-kubeadm",
            json!({"spec": {"clusterNetwork": {"pods": blocks(prefix), "services": blocks(prefix)}, "other": HOLE}}),
        )
    };
    let past_limit = "past the limit of ";
    vec![
        hostile("every limit at once, then numbers", &everything, zeros(), "more)"),
        hostile(
            "90,000 CIDRs",
            &networks,
            list(|index| format!(r#"{{"cidr":"10.{}.0.0/8"}}"#, index % 256)),
            past_limit,
        ),
        hostile(
            "50,000 address ranges",
            &ranges,
            list(|_| r#"{"start":"192.0.2.1","end":"192.0.2.99"}"#.into()),
            past_limit,
        ),
        hostile(
            "32,000 ranges of the wrong type, then numbers",
            &variables,
            list(|index| if index < 256 { variable("0") } else { "0".into() }),
            past_limit,
        ),
        hostile(
            "100,000 ranges with fields of the wrong type",
            &variables,
            list(|_| variable(r#"{"end":0,"start":0}"#)),
            past_limit,
        ),
        hostile(
            "17,000 releases in the status",
            &upgrade(lists, &release("4.19.2")),
            list(entry),
            "past the limit of 2000 entries",
        ),
        hostile("a million numbers in place of text", &tenancy, zeros(), "spec.tenancy is a list, not text"),
        hostile(
            "a million lists in place of text",
            &tenancy,
            list(|_| "[[[[[[[[[[[[[[[[0]]]]]]]]]]]]]]]]".into()),
            "is a list",
        ),
        hostile("300,000 objects in place of text", &tenancy, list(|_| r#"{"":0}"#.into()), "is a list"),
        hostile("700,000 empty objects in place of text", &tenancy, list(|_| "{}".into()), "is a list"),
        hostile("700,000 empty strings in place of text", &tenancy, list(|_| "\"\"".into()), "is a list"),
        hostile(
            "nested objects in place of text",
            &tenancy,
            list(|_| r#"{"":"#.repeat(30) + "{}" + &"}".repeat(30)),
            "is a list",
        ),
        hostile("nesting a million deep", &tenancy, nested, "is a list"),
        hostile("170,000 annotations", &annotated(json!(HOLE)), annotation(r#""x""#), past_limit),
        hostile(
            "200,000 annotations of the wrong type",
            &annotated(json!(HOLE)),
            annotation("0"),
            past_limit,
        ),
        hostile(
            "a million skip names",
            &annotated(json!({"cluster-lifecycle-policy/skip": HOLE})),
            quoted("x,"),
            "limit of 1000 names",
        ),
        hostile(
            "a skip list of separators",
            &annotated(json!({"cluster-lifecycle-policy/skip": HOLE})),
            quoted(" "),
            "",
        ),
        hostile(
            "a minimum of escapes",
            &annotated(json!({"cluster-lifecycle-policy/minimum-kubelet-version": HOLE})),
            quoted("[\\n"),
            "not a released",
        ),
        hostile(
            "an image reference of 2 MiB",
            &cluster(json!({"spec": {"release": {"image": HOLE}}})),
            quoted("4"),
            "is unknown",
        ),
        hostile("2,000 bad labels, then numbers", &relabel, zeros(), "not valid values"),
        hostile(
            "updates with every risk",
            &updates,
            list(|_| risky.clone()),
            "past the limit of 2000 entries",
        ),
        hostile(
            "a Cluster's blocks at their limit, then numbers",
            &request(&cluster_with(9), Some(&cluster_with(8))),
            zeros(),
            "more)",
        ),
        hostile(
            "a duration of 2 MiB",
            &create("nodepool", json!({"spec": {"nodeDrainTimeout": HOLE}})),
            quoted("1s"),
            "longer than 1000 characters, so it was not checked",
        ),
        hostile(
            "a name of 2 MiB",
            &cluster(json!({"metadata": {"name": HOLE}})),
            quoted("a."),
            "longer than 63",
        ),
        hostile("a cluster's tag of 2 MiB", &cluster(image.clone()), long_tag, "is unknown"),
        hostile("a pool's tag of 2 MiB", &create("nodepool", image), long_tag, "is unknown"),
    ]
}
