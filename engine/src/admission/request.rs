//! An AdmissionRequest, read into the view of its kind.

use std::time::SystemTime;

use super::objects::Objects;
use crate::judge::{self, Decision};
use crate::model::{Kind, Lookup, Request, Requester, Settings, Tool};
use crate::platforms;
use crate::read::{Cause, Flag, Known, LongList, Text, Unverified, View, view};
use crate::rules::deletion_guard;

view! {
    struct Header {
        "kind" => kind: GroupKind,
        "operation" => operation: Text,
        "subResource" => sub_resource: Text,
        "namespace" => namespace: Text,
        "userInfo" => user: User,
        "dryRun" => dry_run: Flag,
        "options" => options: WriteOptions,
    }

    struct WriteOptions { "fieldManager" => field_manager: Text }

    struct GroupKind { "group" => group: Text, "version" => version: Text, "kind" => kind: Text }

    struct User { "username" => username: Text, "groups" => groups: LongList<Text> }
}

#[derive(Default)]
pub(super) struct AdmissionRequest {
    header: Header,
    objects: Objects,
    /// The host sends `kind` first. Any other order takes a second pass.
    pub object_came_before_kind: bool,
}

impl AdmissionRequest {
    pub fn kind(&self) -> Option<&'static Kind> {
        platforms::find(self.header.kind.group.present()?, self.header.kind.kind.present()?)
    }

    pub fn username(&self) -> Option<&str> {
        self.header.user.username.text().ok().flatten()
    }

    pub fn is_dry_run(&self) -> bool {
        self.header.dry_run == Flag::Present(true)
    }

    pub fn is_deletion(&self) -> bool {
        self.header.operation.is("DELETE") == Ok(true)
    }

    /// Whether no rule has anything to say about this request, however it is read.
    pub fn is_exempt(&self) -> bool {
        let Header { kind, operation, sub_resource, .. } = &self.header;
        let passes_the_guard = || {
            !self.kind().is_some_and(judge::guards)
                || self.objects.old.as_deref().is_none_or(deletion_guard::is_free_to_delete)
        };
        operation.is("CONNECT") == Ok(true)
            || self.is_deletion() && passes_the_guard()
            || matches!(sub_resource.text(), Ok(Some(_)))
            || kind.kind.present().is_some() && kind.group.get().is_ok() && self.kind().is_none()
    }

    /// Whether no setting could make this anything but a clean pass.
    pub fn needs_no_review(&self) -> bool {
        let Header { operation, sub_resource, namespace, user, dry_run, .. } = &self.header;
        let is_readable =
            sub_resource.get().and(namespace.get()).and(user.username.get()).and(dry_run.get()).is_ok();
        is_readable && operation.is("UPDATE") == Ok(true) && self.objects.need_no_review() || self.is_exempt()
    }

    /// An empty request that knows this one's kind, for the second pass.
    pub fn with_kind_only(self) -> Self {
        Self { header: Header { kind: self.header.kind, ..Header::default() }, ..Self::default() }
    }

    pub fn decide(&self, settings: &Settings, lookup: &dyn Lookup, now: SystemTime) -> Known<Vec<Decision>> {
        if self.is_exempt() {
            return Ok(Vec::new());
        }
        let Header { kind, operation, sub_resource, namespace, user, dry_run, options } = &self.header;
        // These decide who may waive and what only warns, so a guess could be a wrong denial.
        sub_resource.get().and(user.username.get()).and(dry_run.get())?;
        let (object, old) =
            match (operation.text()?, self.objects.new.as_deref(), self.objects.old.as_deref()) {
                (Some("CREATE"), Some(object), _) => (object, None),
                (Some("UPDATE"), Some(object), Some(old)) => (object, Some(old)),
                (Some("DELETE"), _, Some(stored)) => (stored, None),
                _ => {
                    return Err(Unverified::new(
                        Cause::Other,
                        "the request is not an AdmissionRequest that can be read",
                    ));
                }
            };
        let groups: Vec<_> =
            user.groups.readable().iter().filter_map(Text::present).map(String::as_str).collect();
        let request = Request {
            object,
            old,
            version: kind.version.present().map_or("", String::as_str),
            namespace: namespace
                .text()?
                .or(object.metadata().namespace.present().map(String::as_str))
                .unwrap_or_default(),
            requester: self.username().map(|username| Requester { username, groups: &groups }),
            dry_run: self.is_dry_run(),
            offline: None,
        };
        if self.is_deletion() {
            return Ok(judge::review_deletion(request, settings, lookup, now));
        }
        let tool = Tool::behind(request, options.field_manager.present().map(String::as_str));
        Ok(judge::review_write(request, tool, settings, lookup, now))
    }
}

impl View for AdmissionRequest {
    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        // Paths in the object being written have no prefix, as in findings.
        let name = match key {
            "object" => "",
            "oldObject" => "oldObject",
            _ => return self.header.member(key),
        };
        self.object_came_before_kind |= self.header.kind.kind.is_absent();
        self.objects.expect(self.kind()?, !name.is_empty());
        Some((name, &mut self.objects))
    }
}
