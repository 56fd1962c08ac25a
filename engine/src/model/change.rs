//! What a check is given: the object, typed by its kind, with the request, the settings and lookups.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use super::lookup::{Query, Selection};
use super::lookups::Lookups;
use super::metadata::CLUSTER_NAME_LABEL;
use super::moves::Move;
use super::object::{Key, Kind, Object, Resource};
use super::request::Request;
use super::settings::Settings;
use super::write_order::Tool;
use crate::read::{Cause, Known, Text, Unverified, Weight};

pub struct Change<'a, K> {
    pub object: &'a K,
    pub old: Option<&'a K>,
    context: &'a Context<'a>,
}

impl<'a, K: Object> Change<'a, K> {
    /// Nothing, if the request is for another kind.
    pub fn new(context: &'a Context<'a>) -> Option<Self> {
        let Request { object, old, .. } = context.request;
        Some(Self { object: object.downcast()?, old: old.and_then(|old| old.downcast()), context })
    }

    /// The object whose status counts: an update cannot bring a status of its own.
    pub fn stored(&self) -> &'a K {
        self.old.unwrap_or(self.object)
    }
}

impl<'a, K> Deref for Change<'a, K> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.context
    }
}

/// The part of a [`Change`] that is the same for every kind, and is shared by a request's checks.
pub struct Context<'a> {
    pub request: Request<'a>,
    pub settings: &'a Settings,
    /// The tool that sent the request, if it is one that stops at a denial.
    pub tool: Option<Tool>,
    /// The object's waiver accepts some risk by name, so review may drop a finding that lists risks.
    pub accepts_a_risk: bool,
    /// The waiver annotations that the requester changed without being allowed to.
    refused_waivers: &'a [&'a str],
    lookups: &'a Lookups<'a>,
    pub(super) version_move: OnceCell<Option<Move>>,
    /// The values that [`Self::once`] has computed.
    worked_out: Rc<RefCell<Vec<Rc<dyn Any>>>>,
}

impl<'a> Context<'a> {
    pub fn new(
        request: Request<'a>,
        settings: &'a Settings,
        lookups: &'a Lookups<'a>,
        refused_waivers: &'a [&'a str],
    ) -> Self {
        let (version_move, worked_out) = Default::default();
        Self {
            request,
            settings,
            tool: None,
            accepts_a_risk: false,
            refused_waivers,
            lookups,
            version_move,
            worked_out,
        }
    }

    /// The old object of an UPDATE, as if it were being created.
    pub fn of_old_object(&self) -> Option<Self> {
        let request = Request { object: self.request.old?, old: None, ..self.request };
        Some(Self {
            worked_out: self.worked_out.clone(),
            ..Self::new(request, self.settings, self.lookups, &[])
        })
    }

    pub fn is_create(&self) -> bool {
        self.request.old.is_none()
    }

    /// Whether a denial may keep the requester's tool from ever writing an object of this kind.
    pub fn denial_would_block(&self, kind: &Kind) -> bool {
        self.tool.is_some_and(|tool| tool.stops_before(self.request, kind))
    }

    /// Does for a reason not to check what [`Finding::cured_by`](super::Finding::cured_by) does for a finding.
    pub fn gap_cured_by(&self, kind: &Kind, why: Unverified) -> Unverified {
        if why.weight == Weight::Full && self.denial_would_block(kind) {
            why.at_most(Weight::Warning)
        } else {
            why
        }
    }

    /// Whether this is the checker, with no way to tell that a cluster has no pools but those it found.
    pub fn may_lack_pools(&self) -> bool {
        self.request.offline.is_some_and(|offline| !offline.knows_pools)
    }

    /// The move of the version, if a check has asked for it.
    pub fn judged_move(&self) -> Option<&Move> {
        self.version_move.get()?.as_ref()
    }

    /// The value of an annotation that waives something. A refused change leaves the stored one in force.
    pub fn waiver(&self, key: &str) -> &'a Text {
        self.holder_of_waiver(key).map_or(&Text::Absent, |object| object.metadata().annotations.get(key))
    }

    pub fn has_waiver(&self, key: &str) -> bool {
        self.holder_of_waiver(key).is_some_and(|object| object.metadata().annotations.has(key))
    }

    fn holder_of_waiver(&self, key: &str) -> Option<&'a dyn Object> {
        if self.refused_waivers.contains(&key) { self.request.old } else { Some(self.request.object) }
    }

    /// The cluster-name label, from the old object if the update drops it.
    pub fn cluster_label(&self) -> Known<Option<&'a str>> {
        let label = |object: &'a dyn Object| object.metadata().labels.cluster_name.text();
        match (label(self.request.object)?, self.request.old) {
            (None, Some(old)) => label(old),
            (found, _) => Ok(found),
        }
    }

    pub fn required_cluster_label(&self) -> Known<&'a str> {
        self.cluster_label()?.ok_or_else(|| {
            let reason =
                format!("the label {CLUSTER_NAME_LABEL} is missing; add it, with the Cluster's name");
            Unverified::new(Cause::Other, reason)
        })
    }

    /// The reason to give when the object's cluster, described so, is not there.
    pub fn missing_cluster(&self, what: &str, name: &str) -> Unverified {
        let reason = format!("there is no {what} \"{name}\" in namespace {}", self.request.namespace);
        Unverified::new(Cause::MissingCluster, reason)
    }

    /// An object in the request's namespace.
    pub fn get<K: Resource>(&self, name: &str) -> Known<Option<Arc<K>>> {
        self.get_in(self.request.namespace, name)
    }

    pub fn get_in<K: Resource>(&self, namespace: &str, name: &str) -> Known<Option<Arc<K>>> {
        Ok(self.get_any(K::KIND, namespace, name)?.and_then(downcast))
    }

    /// An object in the request's namespace, of one of the kinds that share the view `K`.
    pub fn get_of_kind<K: Object>(&self, kind: &'static Kind, name: &str) -> Known<Option<Arc<K>>> {
        Ok(self.get_any(kind, self.request.namespace, name)?.and_then(downcast))
    }

    /// An object in the request's namespace, of a kind that is known only at run time.
    pub fn get_object(&self, kind: &'static Kind, name: &str) -> Known<Option<Arc<dyn Object>>> {
        self.get_any(kind, self.request.namespace, name)
    }

    /// An object in the request's namespace as it was before the change. Only the checker has that.
    pub fn earlier(&self, kind: &'static Kind, name: &str) -> Option<Arc<dyn Object>> {
        self.lookups.earlier(Query { kind, version: "", namespace: self.request.namespace }, name)
    }

    /// The objects in the request's namespace that have this key and are not being deleted. They are
    /// sorted by name, because the host lists objects in no fixed order.
    pub fn list<K: Resource>(&self, key: Key) -> Known<Vec<Arc<K>>> {
        let mut objects = self.select_any(K::KIND, &Selection::by(key))?;
        objects.retain(|object| !object.metadata().is_being_deleted());
        Ok(sorted(objects).into_iter().filter_map(downcast).collect())
    }

    /// The selected objects, by name and namespace.
    pub fn select<K: Resource>(&self, selection: &Selection) -> Known<Vec<Arc<K>>> {
        Ok(sorted(self.select_any(K::KIND, selection)?).into_iter().filter_map(downcast).collect())
    }

    /// The `io.openshift.release` label of an image.
    pub fn release_label(&self, image: &str) -> Known<Option<String>> {
        self.lookups.image_version(image)
    }

    /// Works out a value of this type once for the request. It must be the same for the old object.
    pub fn once<T: Any>(&self, work_out: impl FnOnce() -> T) -> Rc<T> {
        let known = self.worked_out.borrow().iter().find_map(|value| value.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let value = Rc::new(work_out());
            self.worked_out.borrow_mut().push(value.clone());
            value
        })
    }

    /// A version that lacks the object, or is not granted, leaves the others to try. An install may grant only one.
    fn get_any(&self, kind: &'static Kind, namespace: &str, name: &str) -> Known<Option<Arc<dyn Object>>> {
        let mut outcome = None;
        for version in self.versions_to_try(kind) {
            let answer = self.lookups.get(Query { kind, version, namespace }, name);
            let is_final = match &answer {
                Ok(found) => found.is_some(),
                Err(why) => !matches!(why.cause, Cause::NotServed | Cause::NotGranted),
            };
            let says_more = match &outcome {
                None => true,
                Some(Ok(_)) => matches!(answer, Ok(Some(_))),
                Some(Err(_)) => !matches!(&answer, Err(why) if why.cause == Cause::NotServed),
            };
            if says_more {
                outcome = Some(answer);
            }
            if is_final {
                break;
            }
        }
        outcome.unwrap_or(Ok(None))
    }

    fn select_any(&self, kind: &'static Kind, selection: &Selection) -> Known<Vec<Arc<dyn Object>>> {
        let mut outcome = Ok(Vec::new());
        for version in self.versions_to_try(kind) {
            let query = Query { kind, version, namespace: self.request.namespace };
            outcome = self.lookups.list(query, selection).map(|reply| reply.objects.clone());
            if !matches!(&outcome, Err(why) if why.cause == Cause::NotServed) {
                break;
            }
        }
        outcome
    }

    /// Kinds of one platform that share their versions are served together, so the request's own version is
    /// the one to ask for. Otherwise each is tried, from the newest on.
    fn versions_to_try(&self, kind: &'static Kind) -> impl Iterator<Item = &'static str> {
        let (own, requested) = (self.request.object.kind(), self.request.version);
        let is_served_alike = kind.platform == own.platform
            && kind.versions == own.versions
            && kind.versions.contains(&requested);
        kind.versions.iter().copied().filter(move |version| !is_served_alike || *version == requested)
    }
}

fn sorted(objects: Vec<Arc<dyn Object>>) -> Vec<Arc<dyn Object>> {
    let mut named: Vec<_> = objects
        .iter()
        .map(|object| ((object.metadata().name(), object.metadata().namespace()), object))
        .collect();
    named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    named.into_iter().map(|(_, object)| object.clone()).collect()
}

fn downcast<K: Object>(object: Arc<dyn Object>) -> Option<Arc<K>> {
    (object as Arc<dyn Any + Send + Sync>).downcast().ok()
}
