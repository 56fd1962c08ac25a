//! A value that a remedy names can be written as it stands.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use testbed::objects::{base, merge, patched, release, request};
use testbed::wapc::policy;
use testbed::world::World;

const MINIMUM: &str = "cluster-lifecycle-policy/minimum-kubelet-version";
/// The operator supports 4.14 to 5.1, which are 14 to 24 here.
const SUPPORTED: std::ops::RangeInclusive<u32> = 14..=24;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Platform {
    HyperShift,
    Rosa,
    Kubeadm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    ClusterVersion,
    PoolVersion,
    NewPoolVersion,
    MinimumKubelet,
}

/// A healthy cluster with its pools, and one field that is set to anything.
#[derive(Clone, Debug)]
struct Fleet {
    platform: Platform,
    cluster: String,
    pools: Vec<String>,
    minimum: Option<String>,
    settings: Value,
    field: Field,
    value: String,
}

#[derive(Debug, PartialEq)]
struct Said {
    rule: String,
    denies: bool,
    problem: String,
    remedy: String,
}

/// Every patch here is 5, so that a minor which a remedy names stands for one release.
fn version(platform: Platform, minor: u32) -> String {
    match platform {
        Platform::Kubeadm => format!("v1.{}.5", minor + 13),
        _ if minor >= 23 => format!("5.{}.5", minor - 23),
        _ => format!("4.{minor}.5"),
    }
}

fn fleet() -> impl Strategy<Value = Fleet> {
    let platforms =
        select(vec![Platform::HyperShift, Platform::HyperShift, Platform::Rosa, Platform::Kubeadm]);
    let fields =
        select(vec![Field::ClusterVersion, Field::PoolVersion, Field::NewPoolVersion, Field::MinimumKubelet]);
    (platforms, fields, SUPPORTED, vec(0..3_u32, 1..4), 11..28_u32, any::<[bool; 3]>()).prop_map(
        |(platform, field, minor, lags, target, [has_minimum, has_floor, has_ceiling])| {
            let pools: Vec<_> = lags.iter().map(|lag| (minor - lag).max(*SUPPORTED.start())).collect();
            let oldest = *pools.iter().min().unwrap();
            let bound = |minor| version(Platform::HyperShift, minor).trim_end_matches(".5").to_owned();
            let platform = if field == Field::MinimumKubelet { Platform::HyperShift } else { platform };
            Fleet {
                platform,
                cluster: version(platform, minor),
                pools: pools.iter().map(|minor| version(platform, *minor)).collect(),
                minimum: has_minimum.then(|| format!("1.{}.0", oldest + 13)),
                settings: json!({"releases": {
                    "minimum": has_floor.then(|| bound(oldest)),
                    "maximum": has_ceiling.then(|| bound(minor + target % 2)),
                }}),
                field,
                value: if field == Field::MinimumKubelet {
                    format!("1.{}.0", target + 13)
                } else {
                    version(platform, target)
                },
            }
        },
    )
}

impl Fleet {
    fn object(&self, is_pool: bool, asks: &str, runs: &str) -> Value {
        let (name, spec, status) = match (self.platform, is_pool) {
            (Platform::HyperShift, false) => (
                "hostedcluster",
                release(asks),
                json!({"version": {"desired": {"version": runs}, "history": null}}),
            ),
            (Platform::HyperShift, true) => ("nodepool", release(asks), json!({"version": runs})),
            (Platform::Rosa, false) => {
                ("rosacontrolplane", json!({"spec": {"version": asks}}), json!({"version": runs}))
            }
            (Platform::Rosa, true) => ("rosamachinepool", json!({"spec": {"version": asks}}), json!({})),
            (Platform::Kubeadm, false) => {
                ("kubeadmcontrolplane", json!({"spec": {"version": asks}}), json!({"version": runs}))
            }
            (Platform::Kubeadm, true) => {
                ("machinedeployment", json!({"spec": {"template": {"spec": {"version": asks}}}}), json!({}))
            }
        };
        merge(
            patched(name, spec),
            &json!({"status": status, "metadata": {"annotations": {MINIMUM: self.minimum}}}),
        )
    }

    fn pool(&self, index: usize, asks: &str) -> Value {
        merge(
            self.object(true, asks, &self.pools[index]),
            &json!({"metadata": {"name": format!("pool-{index}")}}),
        )
    }

    /// The findings on the field that is written.
    fn said(&self) -> Vec<Said> {
        let cluster = self.object(false, &self.cluster, &self.cluster);
        let pools: Vec<_> = self.pools.iter().enumerate().map(|(index, own)| self.pool(index, own)).collect();
        let request = match self.field {
            Field::ClusterVersion => request(&self.object(false, &self.value, &self.cluster), Some(&cluster)),
            Field::PoolVersion => request(&self.pool(0, &self.value), Some(&pools[0])),
            Field::NewPoolVersion => {
                request(&merge(self.pool(0, &self.value), &json!({"status": null})), None)
            }
            Field::MinimumKubelet => request(
                &merge(cluster.clone(), &json!({"metadata": {"annotations": {MINIMUM: self.value}}})),
                Some(&cluster),
            ),
        };
        let others = [cluster, base("cluster-kubeadm"), base("supported-versions")];
        let answer = policy()
            .validate(&request, &self.settings, &World::of([pools, others.into()].concat()))
            .unwrap()
            .answer;
        let lines = answer
            .denial()
            .lines()
            .map(|line| (true, line))
            .chain(answer.warnings().iter().map(|line| (false, &**line)));
        let finding = |(denies, line): (bool, &str)| {
            let (rule, (path, rest)) = line
                .strip_prefix('[')?
                .split_once("] ")
                .and_then(|(rule, rest)| Some((rule, rest.split_once(": ")?)))?;
            let (problem, remedy) =
                rest.rsplit_once("; ").filter(|_| !path.contains(' ') && path != "spec.versionGate")?;
            Some(Said { rule: rule.into(), denies, problem: problem.into(), remedy: remedy.into() })
        };
        lines.filter_map(finding).collect()
    }

    /// The fleet after each value that the remedy names, and whether that was for the pools.
    fn remedied(&self, remedy: &str) -> Vec<(Self, bool)> {
        let words: Vec<_> = remedy.split([' ', ',']).collect();
        let is_value = |word: &str| {
            word.contains('.')
                && word.trim_start_matches('v').split('.').all(|part| part.parse::<u32>().is_ok())
        };
        let applied = |at: usize| {
            let value = match words[at] {
                word if self.field == Field::MinimumKubelet || word.matches('.').count() == 2 => {
                    word.to_owned()
                }
                minor => format!("{minor}.5"),
            };
            match words[..at] {
                [.., "them", "to"] => {
                    let key = |text: &str| {
                        text.trim_start_matches('v')
                            .split('.')
                            .map(|part| part.parse().unwrap())
                            .collect::<Vec<u32>>()
                    };
                    assert!(
                        key(&value) <= key(&self.cluster),
                        "{remedy:?} would put pools ahead of {}",
                        self.cluster
                    );
                    (Self { pools: vec![value; self.pools.len()], ..self.clone() }, true)
                }
                [.., "use"] | [.., "stay", "on"] | [.., "upgrade", "to"] => {
                    (Self { value, ..self.clone() }, false)
                }
                _ => panic!("this test cannot apply {remedy:?}"),
            }
        };
        (0..words.len()).filter(|at| is_value(words[*at])).map(applied).collect()
    }
}

#[test]
fn the_values_that_a_remedy_names_end_its_finding_and_bring_no_new_denial() {
    let config = ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let rules = std::cell::RefCell::new(std::collections::BTreeSet::new());
    let outcome = TestRunner::new(config).run(&fleet(), |fleet| {
        let before = fleet.said();
        for said in &before {
            prop_assert!(!(24..40).any(|minor| said.remedy.contains(&format!(" 4.{minor}"))), "{said:?}");
            for (remedied, is_for_pools) in fleet.remedied(&said.remedy) {
                rules.borrow_mut().insert(said.rule.clone());
                let after = remedied.said();
                // Another value would reword the same finding, so then its rule must have nothing left to say.
                let stays = |other: &Said| {
                    other.rule == said.rule
                        && other.denies == said.denies
                        && (!is_for_pools || other.problem == said.problem)
                };
                let is_new =
                    |other: &Said| other.denies && !before.iter().any(|known| known.rule == other.rule);
                prop_assert!(
                    !after.iter().any(|other| stays(other) || is_new(other)),
                    "{said:?} led to {after:?}"
                );
            }
        }
        Ok(())
    });
    outcome.unwrap();
    let applied = [
        "minimum-kubelet-version",
        "pool-matches-cluster",
        "pool-version-skew",
        "release-supported",
        "stranded-pool",
        "upgrade-path",
        "upgrade-risk",
    ];
    assert_eq!(rules.into_inner().into_iter().collect::<Vec<_>>(), applied);
}
