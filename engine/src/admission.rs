//! From the payload of a Kubewarden `validate` call to its response.

use std::time::SystemTime;

use serde::{Deserialize, Deserializer};

use crate::judge::{self, Decision};
use crate::model::settings::Json;
use crate::model::{Kind, Lookup, Object, Request, Requester, Settings};
use crate::platforms;
use crate::read::{self, Cause, Flag, Known, LongList, Text, Token, Unverified, View, view};
use crate::response::Response;

/// Answers any bytes at all. What cannot be read is unverified. `connect` gives the way to the cluster.
pub fn admit<L: Lookup>(payload: &[u8], connect: impl FnOnce(&Settings) -> L, now: SystemTime) -> Response {
    let Payload { request, settings } = read(payload).unwrap_or_default();
    let (decisions, settings) = match Settings::read(&settings, &judge::rule_ids().collect::<Vec<_>>()) {
        Ok(settings) => (request.decide(&settings, &connect(&settings), now), settings),
        // The host refuses such settings when it starts, so there is no better guide than the defaults.
        Err(message) => {
            (Err(Unverified::new(Cause::Other, format!("bad settings: {message}"))), Settings::default())
        }
    };
    let decisions = decisions.unwrap_or_else(|why| match request.is_exempt() {
        true => Vec::new(),
        false => judge::unreadable(request.kind(), request.is_dry_run(), &settings, &why),
    });
    let kind = request.kind().map_or("object", |kind| kind.name);
    Response::new(&decisions, &settings.skip.annotation, kind, request.username().is_none())
}

#[derive(Default, Deserialize)]
struct Payload<'a> {
    #[serde(default)]
    request: AdmissionRequest,
    #[serde(default, borrow)]
    settings: Json<'a>,
}

fn read(payload: &[u8]) -> Option<Payload<'_>> {
    // One check of the whole is cheaper than serde_json's check of every key.
    let json = str::from_utf8(payload).ok()?;
    let mut payload: Payload = serde_json::from_str(json).ok()?;
    if payload.request.object_came_before_kind {
        let mut again = SecondPass { request: AdmissionRequest::default() };
        again.request.header.kind = payload.request.header.kind;
        read::read(&mut again, "", &mut serde_json::Deserializer::from_str(json)).ok()?;
        payload.request = again.request;
    }
    Some(payload)
}

view! {
    struct Header {
        "kind" => kind: GroupKind,
        "operation" => operation: Text,
        "subResource" => sub_resource: Text,
        "namespace" => namespace: Text,
        "userInfo" => user: User,
        "dryRun" => dry_run: Flag,
    }

    struct GroupKind { "group" => group: Text, "version" => version: Text, "kind" => kind: Text }

    struct User { "username" => username: Text, "groups" => groups: LongList<Text> }
}

#[derive(Default)]
struct AdmissionRequest {
    header: Header,
    object: ObjectSlot,
    old_object: ObjectSlot,
    /// The host sends `kind` first. Any other order takes a second pass.
    object_came_before_kind: bool,
}

impl AdmissionRequest {
    fn kind(&self) -> Option<&'static Kind> {
        platforms::find(self.header.kind.group.present()?, self.header.kind.kind.present()?)
    }

    fn username(&self) -> Option<&str> {
        self.header.user.username.text().ok().flatten()
    }

    fn is_dry_run(&self) -> bool {
        self.header.dry_run == Flag::Present(true)
    }

    fn is_exempt(&self) -> bool {
        let Header { kind, operation, sub_resource, .. } = &self.header;
        matches!(operation.text(), Ok(Some("DELETE" | "CONNECT")))
            || matches!(sub_resource.text(), Ok(Some(_)))
            || kind.kind.present().is_some() && kind.group.get().is_ok() && self.kind().is_none()
    }

    fn decide(&self, settings: &Settings, lookup: &dyn Lookup, now: SystemTime) -> Known<Vec<Decision>> {
        if self.is_exempt() {
            return Ok(Vec::new());
        }
        let Header { kind, operation, sub_resource, namespace, user, dry_run } = &self.header;
        // These decide who may waive and what only warns, so a guess could be a wrong denial.
        sub_resource.get().and(user.username.get()).and(dry_run.get())?;
        let (object, old) =
            match (operation.text()?, self.object.object.as_deref(), self.old_object.object.as_deref()) {
                (Some("CREATE"), Some(object), _) => (object, None),
                (Some("UPDATE"), Some(object), Some(old)) => (object, Some(old)),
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
        Ok(judge::review(request, settings, lookup, now))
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
        let kind = self.kind();
        let slot = if name.is_empty() { &mut self.object } else { &mut self.old_object };
        slot.kind = Some(kind?);
        Some((name, slot))
    }
}

/// Stays empty unless the request holds a JSON object here.
#[derive(Default)]
struct ObjectSlot {
    kind: Option<&'static Kind>,
    object: Option<Box<dyn Object>>,
}

impl View for ObjectSlot {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        read::accept_object(token).map(|()| self.object = self.kind.map(|kind| (kind.empty)()))
    }

    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        self.object.as_mut()?.member(key)
    }
}

impl<'de> Deserialize<'de> for AdmissionRequest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut request = Self::default();
        read::read(&mut request, "", deserializer).map(|()| request)
    }
}

/// The payload again, for a request that by now knows its kind.
struct SecondPass {
    request: AdmissionRequest,
}

impl View for SecondPass {
    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        (key == "request").then_some(("", &mut self.request))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Inventory;

    const KIND: &str = r#""kind": {"group": "infrastructure.cluster.x-k8s.io", "kind": "AWSMachine"}"#;

    fn answer(payload: &str) -> Response {
        admit(payload.as_bytes(), |_| Inventory::default(), SystemTime::UNIX_EPOCH)
    }

    #[test]
    fn the_kind_may_come_after_the_object() {
        let object = r#""operation": "CREATE", "object": {"spec": {"hostAffinity": "host", "hostID": 7}}"#;
        let first = answer(&format!(r#"{{"request": {{{KIND}, {object}}}}}"#));
        assert!(!first.accepted);
        assert_eq!(first.warnings, ["[dedicated-host] not checked: spec.hostID is a number, not text"]);
        assert_eq!(first, answer(&format!(r#"{{"request": {{{object}, {KIND}}}}}"#)));
    }

    #[test]
    fn what_cannot_be_read_is_unverified_and_not_quoted() {
        let without_object = format!(r#"{{"request": {{{KIND}, "operation": "CREATE", "name": "secret"}}}}"#);
        let null_object = format!(r#"{{"request": {{{KIND}, "operation": "CREATE", "object": null}}}}"#);
        let without_old = format!(r#"{{"request": {{{KIND}, "operation": "UPDATE", "object": {{}}}}}}"#);
        for payload in [
            "",
            "secret",
            r#"{"request": "secret"}"#,
            r#"{"request": {"secret"#,
            &without_object,
            &null_object,
            &without_old,
        ] {
            let Response { accepted, warnings, .. } = answer(payload);
            assert!(accepted, "{payload}");
            assert!(
                matches!(&warnings[..], [line] if line.contains("[dedicated-host] ") && !line.contains("secret")),
                "{payload}: {warnings:?}"
            );
        }
    }

    #[test]
    fn what_cannot_be_read_denies_where_unverified_denies() {
        assert!(!answer(r#"{"request": 7, "settings": {"onUnverified": "deny"}}"#).accepted);
    }
}
