//! Generates requests for the properties: table cases with edits, and fleets at random versions.

use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Settings;
use cluster_lifecycle_engine::platforms::KINDS;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use testbed::objects::{base, merge, patched, release, request};
use testbed::world::{World, text};

#[derive(Clone, Debug)]
pub struct Scene {
    pub request: Value,
    pub settings: Value,
    pub world: World,
}

const VERSIONS: &[&str] =
    &["4.10.1", "4.14.9", "4.15.2", "4.17.9", "4.18.5", "4.18.6", "4.19.2", "4.20.1", "4.23.0", "5.1.2"];
const ANNOTATIONS: [&str; 3] = [
    "cluster-lifecycle-policy/skip",
    "cluster-lifecycle-policy/skip-until",
    "cluster-lifecycle-policy/minimum-kubelet-version",
];

/// Each table case that has a request.
pub fn table_case() -> impl Strategy<Value = Scene> {
    static SCENES: LazyLock<Vec<Scene>> = LazyLock::new(|| {
        let cases = testbed::cases::all().unwrap().into_iter();
        cases
            .filter_map(|case| {
                Some(Scene { request: case.request()?, settings: case.settings(), world: case.world() })
            })
            .collect()
    });
    select(SCENES.as_slice())
}

/// Any JSON, with enough meaningful text to get past the parsers.
pub fn any_json() -> impl Strategy<Value = Value> {
    let meaningful = [
        "",
        "host",
        "all",
        "1.31.5",
        "1.4294967295.0",
        "4.4294967295.4294967295",
        "4.0.0",
        "a/b:5.4294967272.0",
        "a/b:4.0.0",
        "0.0.0.0/0",
        "::/0",
        "192.0.2.10",
        "Completed",
        "OpenShiftSDN",
        "KubeVirt",
        "9999-12-31",
        "*",
    ];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        select([VERSIONS, &meaningful].concat()).prop_map(Value::from),
        select(meaningful.to_vec()).prop_map(Value::from),
    ];
    let nested = leaf.clone().prop_recursive(4, 16, 4, |inner| {
        let keys = select(["name", "value", "cidr", "image", "version", "type", ""].as_slice())
            .prop_map(str::to_owned);
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(keys, inner, 0..4).prop_map(|map| json!(map))
        ]
    });
    prop_oneof![leaf, nested]
}

/// Text that tries to forge a rule, break a line, steer a terminal or overflow the answer.
pub fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "[forged-rule]",
        "\n[skip] ",
        "[",
        "]",
        "[0]",
        "forged-rule",
        "\r",
        "\t",
        "\x1b[0m",
        "\x07",
        "\u{85}",
        "\u{2028}",
        " ",
        "€",
        "🦀",
        "x",
    ];
    (vec(select(pieces.to_vec()), 1..12), select(vec![1, 1, 30, 1000]))
        .prop_map(|(pieces, times)| pieces.concat().repeat(times))
}

type Path = Vec<String>;

/// Every path that a value has, and those that it might have which rules read.
fn paths(value: &Value, read: impl Iterator<Item = Path>) -> Vec<Path> {
    fn walk(value: &Value, here: &Path, found: &mut Vec<Path>) {
        let children: Vec<(String, &Value)> = match value {
            Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
            Value::Array(entries) => {
                entries.iter().enumerate().map(|(index, entry)| (index.to_string(), entry)).collect()
            }
            _ => Vec::new(),
        };
        for (key, child) in children {
            let path = [here.as_slice(), &[key]].concat();
            walk(child, &path, found);
            found.push(path);
        }
    }
    let mut found = read.collect();
    walk(value, &Vec::new(), &mut found);
    found
}

fn split(path: &str) -> Path {
    path.split('.').map(str::to_owned).collect()
}

pub fn object_paths(object: &Value) -> Vec<Path> {
    let kind = KINDS.iter().find(|kind| kind.name == text(&object["kind"]));
    let annotations = ANNOTATIONS.map(|key| vec!["metadata".into(), "annotations".into(), key.into()]);
    paths(object, kind.into_iter().flat_map(|kind| kind.paths()).map(|path| split(&path)).chain(annotations))
}

pub fn settings_paths(settings: &Value) -> Vec<Path> {
    paths(settings, Settings::paths().iter().map(|path| split(path)).chain([Vec::new()]))
}

/// Sets a path, making objects on the way. A key that meets a list goes on in its first entry.
pub fn put(target: &mut Value, path: &[String], value: Value) {
    match (target, path) {
        (target, []) => *target = value,
        (Value::Array(entries), [key, rest @ ..]) if !entries.is_empty() => match key.parse::<usize>() {
            Ok(index) if index < entries.len() => put(&mut entries[index], rest, value),
            _ => put(&mut entries[0], path, value),
        },
        (target, [key, rest @ ..]) => {
            if !target.is_object() {
                *target = json!({});
            }
            put(&mut target[key], rest, value);
        }
    }
}

/// A table case with these values put anywhere in its object, old object or looked-up objects.
pub fn edited(
    values: impl Strategy<Value = Value>,
    count: std::ops::Range<usize>,
) -> impl Strategy<Value = Scene> {
    (table_case(), vec((any::<Index>(), any::<Index>(), values), count)).prop_map(|(mut scene, edits)| {
        for (which, place, value) in edits {
            let fields = scene.request.as_object_mut().unwrap().iter_mut();
            let written = fields
                .filter(|(key, _)| ["object", "oldObject"].contains(&key.as_str()))
                .map(|(_, object)| object);
            let mut objects: Vec<_> = written.chain(scene.world.cluster.iter_mut().take(2)).collect();
            let object = &mut **which.get_mut(&mut objects);
            let paths = object_paths(object);
            put(object, &paths[place.index(paths.len())], value);
        }
        scene
    })
}

/// One of four kinds that asks for one version, and runs that one, another or nothing.
fn versioned(name: &'static str) -> impl Strategy<Value = Value> {
    let running = prop_oneof![Just(None), select(VERSIONS).prop_map(Some)];
    (select(VERSIONS), running, select(vec![None, None, Some("1.30.0"), Some("1.31.5")])).prop_map(
        move |(spec, running, minimum)| {
            let spec =
                if name.starts_with("rosa") { json!({"spec": {"version": spec}}) } else { release(spec) };
            let status = running.map(|version| match name {
                "hostedcluster" => {
                    json!({"payloadArch": "ARM64", "version": {"desired": {"version": version}}})
                }
                _ => json!({"version": version}),
            });
            merge(
                patched(name, spec),
                &json!({"status": status, "metadata": {"annotations": {ANNOTATIONS[2]: minimum}}}),
            )
        },
    )
}

/// A write to a cluster or a pool among the rest of its cluster, with tagged images, no waiver and default settings.
pub fn fleet() -> impl Strategy<Value = Scene> {
    select(vec![("hostedcluster", "nodepool"), ("rosacontrolplane", "rosamachinepool")]).prop_flat_map(
        |(cluster, pool)| {
            let write = |name| (versioned(name), proptest::option::of(versioned(name)));
            (prop_oneof![write(cluster), write(pool)], versioned(cluster), vec(versioned(pool), 0..6))
                .prop_map(|((object, old), cluster, pools)| {
                    let named =
                        |(index, pool)| merge(pool, &json!({"metadata": {"name": format!("pool-{index}")}}));
                    let others =
                        pools.into_iter().enumerate().map(named).chain([cluster, base("supported-versions")]);
                    Scene {
                        request: request(&object, old.as_ref()),
                        settings: json!({}),
                        world: World::of(others.collect()),
                    }
                })
        },
    )
}
