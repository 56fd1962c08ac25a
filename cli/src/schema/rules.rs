//! Runs the four rules over a set of changes.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use cluster_lifecycle_engine::judge::checker_rules::{
    CRD_SCHEMA, MISSING_REFERENCE, PROVIDER_WEBHOOK, TEMPLATE_EDIT,
};
use cluster_lifecycle_engine::model::{Action, Report, Settings};
use cluster_lifecycle_engine::rules::Rule;
use rayon::prelude::*;

use super::crd::Definitions;
use super::objects::{Object, Objects, State};
use super::refusal::Refusal;
use super::webhooks::Webhooks;
use super::{references, templates};
use crate::changes::Changes;
use crate::sources::crds::{Crds, GroupKind};

pub struct Rules<'a> {
    objects: Objects<'a>,
    settings: &'a Settings,
}

impl<'a> Rules<'a> {
    pub fn new(changes: &Changes<'a>, settings: &'a Settings) -> Self {
        Self { objects: Objects::new(changes), settings }
    }

    /// The names that the rules look for, each with its kind if only objects of that kind matter. A root that
    /// mentions one must be rendered, even if it is unchanged.
    pub fn names_to_find(&self) -> Vec<(Option<String>, String)> {
        let is_named_by_others = |it: &&Object| references::loses_a_name(it) || templates::is_edited(it);
        let named =
            self.objects.all.iter().filter(is_named_by_others).map(|it| (None, it.document.name.clone()));
        let classes = self.written().filter_map(|it| references::class_in(it, it.now()));
        let classes = classes.map(|class| (Some(class.target.kind.to_owned()), class.target.name.to_owned()));
        named.chain(classes).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The kinds whose CRDs are needed.
    pub fn kinds(&self) -> BTreeSet<GroupKind<'a>> {
        let written = self.written().filter(|_| self.is_on(&CRD_SCHEMA));
        written.map(|it| (it.document.group.as_str(), it.kind())).collect()
    }

    /// What the rules have against each object, and notes on the CRDs.
    pub fn refusals(&self, crds: &[Crds]) -> (Vec<Refusal<'a>>, Vec<String>) {
        let objects = &self.objects;
        let (definitions, webhooks) = (Definitions::new(crds, &self.kinds()), Webhooks::new(objects));
        let is_a_name_lost = objects.all.iter().any(references::loses_a_name);
        let all_users = OnceLock::new();

        let of_object = |(position, object): (usize, &Object<'a>)| {
            let mut refusals = Vec::new();
            let mut run = |rule: &'static Rule, applies: bool, check: &dyn Fn(&mut Report)| {
                let mut report = Report::default();
                if applies && self.is_on(rule) {
                    check(&mut report);
                }
                if !report.findings.is_empty() || !report.unverified.is_empty() {
                    refusals.push(Refusal {
                        rule,
                        document: object.document,
                        namespace: object.namespace,
                        report,
                    });
                }
            };
            let (is_written, is_edited_template) =
                (object.state == State::Written, templates::is_edited(object));
            let users = || {
                all_users
                    .get_or_init(|| templates::users(objects))
                    .get(&position)
                    .map_or(&[][..], Vec::as_slice)
            };
            run(&CRD_SCHEMA, is_written, &|report| definitions.report(object, report));
            run(&PROVIDER_WEBHOOK, is_written, &|report| {
                webhooks.report(object, report);
                if is_edited_template {
                    templates::report_refused(object, users(), report);
                }
            });
            run(&TEMPLATE_EDIT, is_edited_template, &|it| {
                templates::report_without_effect(object, users(), it)
            });
            let remains = object.state != State::Removed;
            run(&MISSING_REFERENCE, is_a_name_lost && remains, &|it| {
                references::report_missing(object, objects, it)
            });
            refusals
        };
        let refusals = objects.all.par_iter().with_min_len(16).enumerate().flat_map_iter(of_object).collect();
        (refusals, definitions.notes())
    }

    fn written(&self) -> impl Iterator<Item = &Object<'a>> {
        self.objects.all.iter().filter(|object| object.state == State::Written)
    }

    fn is_on(&self, rule: &Rule) -> bool {
        self.settings.action(rule.id, rule.default_action) != Action::Ignore
    }
}
