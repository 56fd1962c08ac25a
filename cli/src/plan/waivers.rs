//! The waivers that are in force in a fleet, for the inventory.

use std::fmt;

use cluster_lifecycle_engine::judge::{WaiverInForce, waivers_in_force};
use serde::Serialize;

use super::fleet::{Fleet, FleetObject};

#[derive(Serialize)]
pub struct ListedWaiver {
    kind: &'static str,
    namespace: String,
    name: String,
    annotation: String,
    waives: Vec<String>,
    /// None for a waiver that lasts for ever.
    until: Option<String>,
}

/// They are sorted by the namespace and the name of their objects.
pub fn in_fleet(fleet: &Fleet) -> Vec<ListedWaiver> {
    let on_object = |object: FleetObject| -> Vec<_> {
        let listed = |WaiverInForce { annotation, waives, until }| {
            let (namespace, name) = (object.namespace().to_owned(), object.name().to_owned());
            ListedWaiver { kind: object.kind().name, namespace, name, annotation, waives, until }
        };
        waivers_in_force(object.view(), &fleet.settings, fleet.now).into_iter().map(listed).collect()
    };
    let mut waivers: Vec<_> =
        fleet.objects.iter().copied().filter(|it| it.is_in_paths()).flat_map(on_object).collect();
    waivers.sort_by(|a, b| (&a.namespace, &a.name, a.kind).cmp(&(&b.namespace, &b.name, b.kind)));
    waivers
}

/// For example `NodePool clusters/gpu waives upgrade-path until 2030-01-31`.
impl fmt::Display for ListedWaiver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, namespace, name, waives, until, .. } = self;
        let term = until.as_ref().map_or_else(|| "with no expiry".into(), |until| format!("until {until}"));
        write!(f, "{kind} {namespace}/{name} waives {} {term}", waives.join(", "))
    }
}
