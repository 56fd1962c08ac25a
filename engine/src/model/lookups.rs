//! Remembers the answers of a [`Lookup`], so that a request asks each question once, and limits their number.

use std::cell::RefCell;
use std::mem::discriminant;
use std::rc::Rc;
use std::sync::Arc;

use super::lookup::{Answer, Lookup, Query, Selection};
use super::object::Object;
use crate::read::{Cause, Known, Unverified};

/// The host waits for a registry with no timeout, and a cluster may have any number of pools.
const MAX_REGISTRY_LOOKUPS: usize = 8;
/// Each get is a round trip to the API server, and a list may give any number of objects to confirm.
const MAX_GETS: usize = 12;

pub struct Lookups<'a> {
    lookup: &'a dyn Lookup,
    asked: RefCell<Vec<(Question, Known<Rc<Reply>>)>>,
}

#[derive(PartialEq)]
enum Question {
    Get { kind: &'static str, version: &'static str, namespace: String, name: String },
    List { kind: &'static str, version: &'static str, selection: Selection },
    Image(String),
}

#[derive(Default)]
pub(super) struct Reply {
    pub objects: Vec<Arc<dyn Object>>,
    label: Option<String>,
}

impl Reply {
    fn of(objects: Vec<Arc<dyn Object>>) -> Self {
        Self { objects, label: None }
    }
}

impl<'a> Lookups<'a> {
    pub fn new(lookup: &'a dyn Lookup) -> Self {
        Self { lookup, asked: RefCell::default() }
    }

    pub(super) fn get(&self, query: Query, name: &str) -> Known<Option<Arc<dyn Object>>> {
        let Query { kind, version, namespace } = query;
        let question =
            Question::Get { kind: kind.name, version, namespace: namespace.into(), name: name.into() };
        let reply =
            self.once(question, &|| Ok(Reply::of(self.lookup.get(query, name)?.into_iter().collect())))?;
        Ok(reply.objects.first().cloned())
    }

    pub(super) fn earlier(&self, query: Query, name: &str) -> Option<Arc<dyn Object>> {
        self.lookup.earlier(query, name)
    }

    pub(super) fn list(&self, query: Query, selection: &Selection) -> Known<Rc<Reply>> {
        let question =
            Question::List { kind: query.kind.name, version: query.version, selection: selection.clone() };
        self.once(question, &|| self.lookup.list(query, selection).map(Reply::of))
    }

    pub(super) fn image_version(&self, image: &str) -> Known<Option<String>> {
        let question = Question::Image(image.to_owned());
        let ask = || Ok(Reply { label: self.lookup.image_version(image)?, ..Reply::default() });
        Ok(self.once(question, &ask)?.label.clone())
    }

    fn allow(&self, question: &Question) -> Known<()> {
        let (limit, what) = match question {
            Question::Get { .. } => (MAX_GETS, "objects to get"),
            Question::Image(_) => (MAX_REGISTRY_LOOKUPS, "registry lookups"),
            Question::List { .. } => return Ok(()),
        };
        if self
            .asked
            .borrow()
            .iter()
            .filter(|(asked, _)| discriminant(asked) == discriminant(question))
            .count()
            >= limit
        {
            return Err(Unverified::new(
                Cause::Other,
                format!("the request is past the limit of {limit} {what}"),
            ));
        }
        Ok(())
    }

    fn once(&self, question: Question, ask: &dyn Fn() -> Answer<Reply>) -> Known<Rc<Reply>> {
        if let Some((_, reply)) = self.asked.borrow().iter().find(|(asked, _)| *asked == question) {
            return reply.clone();
        }
        self.allow(&question)?;
        let reply = ask().map(Rc::new).map_err(Unverified::from);
        self.asked.borrow_mut().push((question, reply.clone()));
        reply
    }
}
