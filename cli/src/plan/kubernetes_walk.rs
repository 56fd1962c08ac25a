//! Takes a Cluster API cluster through the minors: its control plane first, and then its workers.

use std::collections::HashMap;

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::upgrade::{Edit, FieldPath, Severity, edited};
use cluster_lifecycle_engine::model::{Kind, KubernetesVersion};
use cluster_lifecycle_engine::platforms::capi::upgrades::{self, KubernetesPosition, Spelled, images};
use cluster_lifecycle_engine::rules::node_image;
use serde_json::Value;

use super::fleet::{Fleet, FleetObject, ObjectId};
use super::goal::{Avoided, Goal};
use super::node_images::{image_edits, template_name};
use super::outcome::{NewTemplate, Step, StepEffect, StepVersion};
use super::releases::{Offer, Releases};
use super::replay::Replay;
use super::verdicts::{line_of, severity};

/// Where the clusters are to go, and by which releases.
#[derive(Clone, Copy)]
pub struct Course<'c> {
    pub goal: Goal,
    pub releases: &'c Releases,
    pub avoided: &'c Avoided,
}

pub struct KubernetesWalk<'w, 'a> {
    course: Course<'w>,
    fleet: &'w Fleet<'a>,
    position: &'w KubernetesPosition,
    replay: Replay<'w, 'a>,
    /// The templates and pools that the steps so far have made or edited, by kind and name.
    made: HashMap<(&'static Kind, String), (ObjectId, Value)>,
    pub steps: Vec<Step>,
    pub blocker: Option<Blocker>,
    pub warnings: Vec<String>,
}

/// The object that sets the control plane's version, or a worker, as the steps so far leave it.
pub struct Moving<'a> {
    object: FleetObject<'a>,
    json: Value,
    version: KubernetesVersion,
    text: String,
}

impl<'a> Moving<'a> {
    pub fn new(object: FleetObject<'a>, json: Value, version: KubernetesVersion, spelled: &Spelled) -> Self {
        Self { object, json, version, text: spelled.text.clone() }
    }
}

/// A reason why a step cannot be made.
type Blocker = String;

impl Course<'_> {
    fn newest(&self, minor: u32) -> Option<&Offer> {
        self.releases.of_minor(minor).find(|offer| !self.avoided.has(offer.version))
    }

    /// The newest release of each minor on the way.
    fn route(&self, start: KubernetesVersion) -> Result<Vec<KubernetesVersion>, Blocker> {
        let (last, patch) = match self.goal {
            Goal::Kubernetes { minor, patch } => (minor, patch),
            _ if self.releases.of_minor(start.minor).next().is_none() => {
                return Err(format!(
                    "no route to a later patch: --releases has no release of 1.{}; add one",
                    start.minor
                ));
            }
            _ => {
                return Ok(Vec::from_iter(
                    self.newest(start.minor).map(|it| it.version).filter(|it| *it > start),
                ));
            }
        };
        if start >= (KubernetesVersion { minor: last, patch: patch.unwrap_or(0) }) {
            return Ok(Vec::new());
        }
        let stop = |minor| {
            let (offer, wanted) = match patch.filter(|_| minor == last) {
                Some(patch) => {
                    (self.releases.get(KubernetesVersion { minor, patch }), format!("v1.{minor}.{patch}"))
                }
                None => (self.newest(minor), format!("release of 1.{minor}")),
            };
            let avoiding = if self.avoided.is_empty() { "" } else { ", or --avoid fewer releases" };
            let why = || format!("no route to {}: --releases has no {wanted}; add one{avoiding}", self.goal);
            offer.map(|offer| offer.version).ok_or_else(why)
        };
        (last.min(start.minor + 1)..=last).map(stop).collect()
    }
}

impl<'w, 'a> KubernetesWalk<'w, 'a> {
    pub fn new(course: Course<'w>, fleet: &'w Fleet<'a>, position: &'w KubernetesPosition) -> Self {
        let replay = Replay::new(fleet);
        Self {
            course,
            fleet,
            position,
            replay,
            made: HashMap::new(),
            steps: Vec::new(),
            blocker: None,
            warnings: Vec::new(),
        }
    }

    /// Stops at the first step that is blocked.
    pub fn run(&mut self, mut control_plane: Moving<'a>, mut workers: Vec<Moving<'a>>) {
        control_plane.json = upgrades::settled(&control_plane.json, control_plane.version);
        self.replay.store(control_plane.object, &control_plane.json);
        let walked = self.course.route(control_plane.version).and_then(|route| {
            for to in route {
                // kubeadm joins a machine only to a control plane of its own minor, so workers keep up.
                let reached = &control_plane;
                for worker in workers.iter_mut().filter(|it| it.version.minor < reached.version.minor) {
                    if to.minor > reached.version.minor {
                        self.raise_worker(worker, reached)?;
                    }
                }
                if !self.position.treats_alike(control_plane.version, to) {
                    self.raise(&mut control_plane, StepEffect::Hop, to, None)?;
                }
            }
            workers.iter_mut().try_for_each(|worker| self.raise_worker(worker, &control_plane))
        });
        self.blocker = walked.err();
    }

    fn raise_worker(&mut self, worker: &mut Moving<'a>, control_plane: &Moving<'a>) -> Result<(), Blocker> {
        let (reached, name) = (control_plane.version, worker.object.name());
        let newest = |minor| self.course.newest(minor).map(|offer| offer.version);
        let to = match self.course.goal {
            Goal::LatestPatch if worker.version.minor != reached.minor => newest(worker.version.minor),
            _ if self.position.names_no_patch() => newest(reached.minor).or(Some(reached)),
            _ => Some(reached),
        };
        let is_due = |to: &KubernetesVersion| {
            worker.version < *to
                && to.minor <= reached.minor
                && !self.position.treats_alike(worker.version, *to)
        };
        let Some(to) = to.filter(is_due) else { return Ok(()) };
        if self.course.avoided.has(to) {
            return Err(format!(
                "the pool {name}: it would follow its cluster to v{to}, which --avoid names; take the cluster to a later patch first"
            ));
        }
        let like = (to == reached).then_some(control_plane.text.as_str());
        match self.raise(worker, StepEffect::Pool, to, like) {
            // kubeadm cannot replace a machine on an earlier minor, which is no reason to hold back other patches.
            Err(why) if to.minor < reached.minor => {
                self.warnings.push(format!("the pool {name} is left as it is: {why}"))
            }
            raised => raised.map_err(|why| format!("the pool {name}: {why}"))?,
        }
        Ok(())
    }

    /// A worker takes the suffix of the control plane's version, which is `like`.
    fn raise(
        &mut self,
        moving: &mut Moving<'a>,
        effect: StepEffect,
        to: KubernetesVersion,
        like: Option<&str>,
    ) -> Result<(), Blocker> {
        let (object, is_worker) = (moving.object, effect == StepEffect::Pool);
        let offered = self.course.releases.get(to).map_or("", |offer| &offer.suffix);
        let text =
            self.position.spell(to, &moving.text, like.map_or(offered, upgrades::build_suffix), is_worker);
        let version_of = |KubernetesVersion { minor, patch }| StepVersion::Kubernetes {
            minor,
            patch: (is_worker || !self.position.names_no_patch()).then_some(patch),
        };
        let edit = Edit::put(FieldPath::parse(&upgrades::version_path(object.view())), &text);
        let mut step = Step::new(effect, object, version_of(moving.version), version_of(to), vec![edit]);
        let step_of_pool = self.change_image(moving, to, &mut step)?;

        let new = edited(&moving.json, &step.changes);
        let decisions = self.replay.review(object, &moving.json, &new, None);
        let mut blockers = Vec::new();
        for decision in &decisions {
            match severity(decision) {
                Severity::Blocker => blockers.push(line_of(decision)),
                Severity::Warning => step.warnings.push(line_of(decision)),
                Severity::Unverified => step.unverified.push(line_of(decision)),
            }
        }
        if !blockers.is_empty() {
            return Err(blockers.join("; "));
        }
        self.steps.extend([step].into_iter().chain(step_of_pool));
        let json = if is_worker { new } else { upgrades::settled(&new, to) };
        self.replay.store(object, &json);
        *moving = Moving { object, json, version: to, text };
        Ok(())
    }

    /// Adds the next image to a step, where one is pinned. A pool's own object takes that in a step of its own.
    fn change_image(
        &mut self,
        moving: &Moving<'a>,
        to: KubernetesVersion,
        step: &mut Step,
    ) -> Result<Option<Step>, Blocker> {
        let (Moving { object, json, version, .. }, releases) = (moving, self.course.releases);
        if let Some(place) = images::place_of_images(object.view()) {
            match image_edits(releases, (json, place), [*version, to])? {
                Some(edits) => step.changes.extend(edits),
                None if self.keeps_a_stale_image(moving, to) => return Err(unlisted("its topology", *version)),
                None if releases.has_images() => step.unverified.push(
                    "its variables name no image of --releases, and the templates of its ClusterClass are not changed".into(),
                ),
                None => {}
            }
            return Ok(None);
        }
        let Some((reference, name_field)) = images::machine_reference(object.view(), json) else {
            return Ok(None);
        };
        let Ok(Some(referent)) = reference.infrastructure() else {
            let kind = reference.kind.present().map_or("infrastructure", String::as_str);
            step.warnings
                .extend(releases.has_images().then(|| format!("any image in its {kind} stays as it is")));
            return Ok(None);
        };
        let (kind, name) = (referent.kind, referent.name);
        let Some((id, holder)) = self.find(*object, kind, name) else {
            let why = format!(
                "its {} {name} is not among the inputs, and may pin an image; pass that too",
                kind.name
            );
            step.unverified.push(why.clone());
            return if releases.has_images() { Err(why) } else { Ok(None) };
        };
        let (original, view) = (self.fleet.object(id), kind.read(&holder));
        let Some(place) = images::place_of_images(&*view).filter(|place| place.get(&holder).is_some()) else {
            return Ok(None);
        };
        let edits = match image_edits(releases, (&holder, place), [*version, to])? {
            None if self.keeps_a_stale_image(moving, to) => {
                return Err(unlisted(&format!("the {} {name}", kind.name), *version));
            }
            Some(edits) if !edits.is_empty() => edits,
            _ => return Ok(None),
        };
        let mut next = edited(&holder, &edits);
        if !images::is_template(&*view) {
            self.replay.store(original, &next);
            self.made.insert((kind, name.to_owned()), (id, next));
            return Ok(Some(Step::new(step.effect, original, step.from.clone(), step.to.clone(), edits)));
        }

        let new_name = template_name(name, to);
        next["metadata"]["name"] = new_name.as_str().into();
        match self.find(*object, kind, &new_name) {
            Some((_, existing)) if existing["spec"] == next["spec"] => {}
            Some(_) => {
                return Err(format!(
                    "the {} {new_name} exists, and is not {name} with the image of v{to}; rename or remove it",
                    kind.name
                ));
            }
            None => {
                self.replay.add(original, &next);
                self.made.insert((kind, new_name.clone()), (id, next));
                let (name, copy_of) = (new_name.clone(), name.to_owned());
                step.template =
                    Some(NewTemplate { kind: kind.name, name, copy_of, original: id, changes: edits });
            }
        }
        step.changes.push(Edit::put(name_field, new_name));
        Ok(None)
    }

    /// A template or a pool as the steps so far leave it, and the object of the inputs that it stems from.
    fn find(&self, from: FleetObject<'a>, kind: &'static Kind, name: &str) -> Option<(ObjectId, Value)> {
        let in_inputs = || self.fleet.named(from, kind, name).ok()?.map(|found| (found.id(), found.json()));
        self.made.get(&(kind, name.to_owned())).cloned().or_else(in_inputs)
    }

    /// Whether the kubelet would stay on the old version. The rule looks only at a change of minor, so for a
    /// patch it is asked about the next minor.
    fn keeps_a_stale_image(
        &self,
        Moving { object, json, version, .. }: &Moving<'a>,
        to: KubernetesVersion,
    ) -> bool {
        let field = FieldPath::parse(&upgrades::version_path(object.view()));
        let new =
            edited(json, &[Edit::put(field, format!("v1.{}.{}", to.minor.max(version.minor + 1), to.patch))]);
        let is_about_the_image = |decision: &Decision| {
            decision.rule == node_image::RULE.id && matches!(decision.outcome, Outcome::Finding(_))
        };
        self.replay.review(*object, json, &new, None).iter().any(is_about_the_image)
    }
}

fn unlisted(holder: &str, version: KubernetesVersion) -> Blocker {
    format!(
        "{holder} pins an image that --releases does not list, so the next one is not known; list it under v{version}"
    )
}
