//! Chooses the CRDs that judge each kind.

use std::collections::{BTreeMap, BTreeSet};

use cluster_lifecycle_engine::model::Report;

use super::version::Version;
use crate::manifest::AsStored;
use crate::schema::objects::Object;
use crate::schema::openapi::{Certainty, Fault};
use crate::schema::refusal::report_faults;
use crate::sources::crds::{Crds, GroupKind, kind_defined_by};
use crate::yaml::Node;

pub struct Definitions<'a> {
    /// A kind has None if no source has its CRD.
    by_kind: BTreeMap<GroupKind<'a>, Option<Definition>>,
}

struct Definition {
    now: Variants,
    /// The CRD at the base, if the change edits or removes it. It counts too, since a change may not loosen
    /// the gate that judges it.
    in_base: Option<Variants>,
}

/// The versions that each CRD of one kind serves. There can be several, as HyperShift has one for each
/// feature set.
struct Variants(Vec<Vec<Version>>);

impl<'a> Definitions<'a> {
    /// For each kind, the first source that has its CRD counts.
    pub fn new(sources: &[Crds], kinds: &BTreeSet<GroupKind<'a>>) -> Self {
        let definition = |kind| sources.iter().find_map(|source| Definition::new(source, kind));
        Self { by_kind: kinds.iter().map(|&kind| (kind, definition(kind))).collect() }
    }

    pub fn report(&self, object: &Object<'a>, report: &mut Report) {
        let kind = (object.document.group.as_str(), object.kind());
        let Some(Some(Definition { now, in_base })) = self.by_kind.get(&kind) else { return };
        let mut faults = now.faults(object);
        // A version that the change adds has no earlier schema to be held to.
        if let Some(in_base) = in_base.as_ref().filter(|it| it.serves(&object.document.version)) {
            let mut earlier = in_base.faults(object);
            earlier.retain(|fault| !faults.contains(fault));
            faults.extend(earlier.into_iter().map(|fault| Fault {
                remedy: format!("{}, or merge the change to the CRD first", fault.remedy),
                ..fault
            }));
        }
        report_faults(faults, object.may_be_partial, report);
    }

    pub fn notes(&self) -> Vec<String> {
        let kinds_that = |holds: fn(&Option<Definition>) -> bool| -> Vec<_> {
            self.by_kind.iter().filter(|(_, it)| holds(it)).map(|((_, kind), _)| *kind).collect()
        };
        let lacking = kinds_that(Option::is_none);
        let edited = kinds_that(|it| it.as_ref().is_some_and(|it| it.in_base.is_some()));
        let not_checked = (!lacking.is_empty()).then(|| match lacking.len() == self.by_kind.len() {
            true => "schemas were not checked; pass the CRDs with --crds".to_owned(),
            false => {
                format!("schemas were not checked for {}; pass their CRDs with --crds", lacking.join(", "))
            }
        });
        let held_to_base = (!edited.is_empty()).then(|| {
            format!(
                "the change edits the CRD of {}, so objects must fit the earlier one too",
                edited.join(", ")
            )
        });
        not_checked.into_iter().chain(held_to_base).collect()
    }
}

impl Definition {
    fn new(source: &Crds, kind: GroupKind) -> Option<Self> {
        let [now, in_base] = [&source.now, &source.in_base].map(|crds| {
            let of_kind = crds.iter().filter(|crd| kind_defined_by(crd) == Some(kind));
            of_kind.filter_map(|crd| crd.at("spec.versions")).collect::<Vec<_>>()
        });
        let is_edited =
            || !now.iter().map(|it| AsStored::new(it)).eq(in_base.iter().map(|it| AsStored::new(it)));
        let (now, in_base) =
            (Variants::new(&now), (!in_base.is_empty() && is_edited()).then(|| Variants::new(&in_base)));
        let has_any = !now.0.is_empty() || in_base.as_ref().is_some_and(|it| !it.0.is_empty());
        has_any.then_some(Self { now, in_base })
    }
}

impl Variants {
    /// A CRD with no schema at all is taken for a patch.
    fn new(lists: &[&Node]) -> Self {
        let served = |list: &&Node| list.entries().iter().filter_map(Version::new).collect::<Vec<_>>();
        Self(lists.iter().map(served).filter(|versions| !versions.is_empty()).collect())
    }

    fn serves(&self, name: &str) -> bool {
        self.0.iter().flatten().any(|version| version.name == name)
    }

    /// Nothing tells which variant is installed, so these are the faults by the one that the object fits best.
    fn faults(&self, object: &Object) -> Vec<Fault> {
        let (name, versions) = (&object.document.version, self.0.iter().flatten());
        let verdicts = versions.clone().filter(|it| it.name == *name).map(|version| version.faults(object));
        let seriousness = |faults: &Vec<Fault>| {
            (faults.iter().filter(|it| it.certainty != Certainty::Unknown).count(), faults.len())
        };
        verdicts.min_by_key(seriousness).unwrap_or_else(|| {
            let served: BTreeSet<_> = versions.map(|version| version.name.as_str()).collect();
            let remedy = format!("write the object in {}", Vec::from_iter(served).join(" or "));
            let fault = Fault::new("apiVersion", format!("the CRD does not serve {name}"), remedy);
            Vec::from_iter((!self.0.is_empty()).then_some(fault))
        })
    }
}
