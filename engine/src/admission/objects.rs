//! The object of a request and its old self.

use crate::judge;
use crate::model::{Kind, Object};
use crate::read::{self, Token, View};

/// Each stays empty unless the request holds a JSON object there.
#[derive(Default)]
pub(super) struct Objects {
    pub new: Option<Box<dyn Object>>,
    pub old: Option<Box<dyn Object>>,
    reading: Option<Reading>,
    /// The answer of [`Self::need_no_review`], once it has been asked while reading.
    need_no_review: Option<bool>,
}

/// The object that the reader is in, and the parts of it that have gone by.
struct Reading {
    kind: &'static Kind,
    is_old: bool,
    has_metadata: bool,
    has_spec: bool,
}

impl Objects {
    pub fn expect(&mut self, kind: &'static Kind, is_old: bool) {
        self.reading = Some(Reading { kind, is_old, has_metadata: false, has_spec: false });
    }

    /// Whether the update from the old object to the new touches nothing that a rule judges.
    pub fn need_no_review(&self) -> bool {
        let compare = || {
            self.old
                .as_deref()
                .zip(self.new.as_deref())
                .is_some_and(|(old, new)| judge::needs_no_review(old, new))
        };
        self.need_no_review.unwrap_or_else(compare)
    }
}

impl View for Objects {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        read::accept_object(token)?;
        if let Some(Reading { kind, is_old, .. }) = self.reading {
            *if is_old { &mut self.old } else { &mut self.new } = Some(kind.empty());
        }
        Ok(())
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        let reading = self.reading.as_mut()?;
        if !reading.is_old {
            return self.new.as_mut()?.member(key);
        }
        reading.has_metadata |= key == "metadata";
        reading.has_spec |= key == "spec";
        // A status is most of a cluster, and an update that nothing judges has no use for it.
        if key == "status" && reading.has_metadata && reading.has_spec && self.new.is_some() {
            self.need_no_review = Some(self.need_no_review());
            if self.need_no_review() {
                return None;
            }
        }
        self.old.as_mut()?.member(key)
    }
}
