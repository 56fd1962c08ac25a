//! The variables of a Kustomization's `postBuild`.

use std::collections::BTreeMap;

use anyhow::Result;

use super::substitute::{Lookup, is_in_a_name};
use crate::manifest::{Document, Field};
use crate::render::delivery::Context;
use crate::system::files::digest;
use crate::system::memo::unless_the_machine_failed;
use crate::yaml::Node;

#[derive(Default)]
pub struct Variables {
    /// None for one whose value the repository does not show.
    named: BTreeMap<String, Option<(String, Field)>>,
    /// The repository does not even show the names of some.
    has_hidden_names: bool,
    /// Why some values are not known.
    pub why_unknown: Option<String>,
    /// Why Flux would fail.
    pub fault: Option<String>,
}

impl Variables {
    /// None if Flux substitutes nothing, not even defaults. The sources that were read are added to `consulted`.
    pub fn of(context: &Context, post_build: &Field, consulted: &mut Vec<Document>) -> Result<Option<Self>> {
        let mut variables = Self::default();
        for reference in post_build.entries_at("substituteFrom") {
            let (kind, name) = (
                reference.text_at("kind").unwrap_or_default(),
                reference.text_at("name").unwrap_or_default(),
            );
            match unless_the_machine_failed(context.catalogue.find(kind, None, name, &post_build.document))? {
                Ok(Some(source)) if kind == "ConfigMap" => {
                    variables.add(&Field::new(&source, "data"));
                    consulted.push(source);
                }
                Ok(Some(secret)) => {
                    let keys = ["data", "stringData"]
                        .iter()
                        .filter_map(|it| secret.tree.at(it))
                        .flat_map(Node::members);
                    variables.named.extend(keys.map(|member| (member.key.to_string(), None)));
                    variables.why_unknown =
                        Some(format!("the Secret {name} may set it, and no Secret's value is read"));
                }
                // A Secret is seldom in Git, so there its absence says nothing.
                Ok(None) if kind == "ConfigMap" && reference.is_true_at("optional") => {}
                Ok(None) => {
                    variables.hide_all(format!("the {kind} {name} may set it, and is not among the paths"))
                }
                Err(tie) => variables.hide_all(tie),
            }
        }
        variables.add(&post_build.at("substitute"));
        let is_bad = |name: &&String| {
            name.starts_with(|first: char| first.is_ascii_digit())
                || !name.is_ascii()
                || !name.chars().all(is_in_a_name)
        };
        variables.fault =
            variables.named.keys().find(is_bad).map(|name| format!("Flux refuses the variable name {name}"));
        let has_any = !variables.named.is_empty() || variables.has_hidden_names;
        Ok((has_any || post_build.text_at("substituteStrategy") == Some("Always")).then_some(variables))
    }

    fn add(&mut self, map: &Field) {
        for member in map.node().map_or(&[][..], Node::members) {
            let value = member.value.scalar().unwrap_or_default().replace('\n', "");
            let known = (!value.starts_with("ENC[")).then(|| (value, map.at(&member.key)));
            self.named.insert(member.key.to_string(), known);
        }
    }

    /// A source that cannot be read may override any earlier one.
    fn hide_all(&mut self, why: String) {
        self.named.values_mut().for_each(|value| *value = None);
        (self.has_hidden_names, self.why_unknown) = (true, Some(why));
    }

    pub fn lookup(&self, name: &str) -> Lookup<'_> {
        match self.named.get(name) {
            Some(Some((value, _))) => Lookup::Set(value),
            None if !self.has_hidden_names => Lookup::Unset,
            _ => Lookup::Unknown,
        }
    }

    /// Its value, and the field that sets it.
    pub fn get(&self, name: &str) -> Option<&(String, Field)> {
        self.named.get(name)?.as_ref()
    }

    pub fn values(&self) -> Node {
        Node::from(
            &self.named.values().flatten().map(|(value, _)| value.as_str()).collect::<serde_json::Value>(),
        )
    }

    pub fn digest(&self) -> u64 {
        let values: Vec<_> =
            self.named.iter().map(|(name, it)| (name, it.as_ref().map(|it| &it.0))).collect();
        digest((values, self.has_hidden_names))
    }
}
