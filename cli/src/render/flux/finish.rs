//! What Flux does to the objects that Kustomize or Helm has built: it decrypts them, fills in variables, and
//! adds `commonMetadata`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use regex::{NoExpand, Regex};
use serde_json::Value;

use super::substitute::{names_in, substitute};
use super::variables::Variables;
use crate::manifest::{Excerpt, Field, Position, Source};
use crate::render::clues::Clues;
use crate::render::part::{Part, Printed, Tracer, has_version, likelihood, template_of, text_to_trace};
use crate::system::files::digest;
use crate::system::programs::{PAST_THE_LIMIT, complaint};
use crate::yaml::{self, Node};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";
const MAX_MIB: usize = 512;

pub struct Finished {
    pub built: Arc<dyn Part>,
    pub variables: Option<Variables>,
    pub common_metadata: Field,
}

impl Finished {
    fn finish(self: &Arc<Self>, Printed { text: built, tracer, .. }: Printed) -> Result<Printed> {
        static ENCRYPTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"ENC\[[^\]\s]*\]").expect("a valid pattern"));
        let (mut text, mut documents) = (String::new(), Vec::new());
        for range in yaml::split(&built) {
            let mut document = built[range.clone()].to_owned();
            if let Some(variables) = self.variables.as_ref().filter(|_| !opts_out(&document)) {
                document = substitute(&document, &|name| variables.lookup(name))?;
            }
            let document = ENCRYPTED.replace_all(&document, NoExpand("${encrypted}"));
            text += "\n---\n";
            documents.push((text.len(), range));
            text += self.with_common_metadata(&document).as_deref().unwrap_or(&document);
            if text.len() > MAX_MIB << 20 {
                return Err(complaint(format!("{PAST_THE_LIMIT} {MAX_MIB} MiB of output")));
            }
        }
        Ok(Printed {
            text,
            file: None,
            tracer: Arc::new(Finishing { part: self.clone(), built, documents, tracer }),
        })
    }

    /// None if there is nothing to add, or if the document has a fault that must stay in sight.
    fn with_common_metadata(&self, document: &str) -> Option<String> {
        let common = self.common_metadata.node()?;
        let [yaml::Parsed { root: Ok(root), ambiguity: None, .. }] =
            &yaml::parse(document, 0..document.len())[..]
        else {
            return None;
        };
        let mut object = root.to_json();
        let metadata = object.get_mut("metadata")?.as_object_mut()?;
        for key in ["labels", "annotations"] {
            if let Some(Value::Object(added)) = common.at(key).map(Node::to_json) {
                metadata.entry(key).or_insert_with(|| serde_json::json!({})).as_object_mut()?.extend(added);
            }
        }
        Some(object.to_string())
    }
}

fn opts_out(document: &str) -> bool {
    let is_disabled = |object: &Node, key| {
        object.at(key).and_then(|it| it.member(OPT_OUT)?.value.text()) == Some("disabled")
    };
    document.contains(OPT_OUT)
        && yaml::readable(document)
            .iter()
            .any(|it| is_disabled(it, "metadata.labels") || is_disabled(it, "metadata.annotations"))
}

impl Part for Finished {
    fn files(&self) -> Vec<PathBuf> {
        self.built.files()
    }

    fn digest(&self) -> u64 {
        digest((self.built.digest(), self.variables.as_ref().map(Variables::digest)))
    }

    fn clues(&self) -> Vec<Arc<Clues>> {
        let in_variables = self.variables.as_ref().map(|it| Arc::new(Clues::in_values(&it.values())));
        self.built.clues().into_iter().chain(in_variables).collect()
    }

    fn may_make(&self, name: &str) -> bool {
        self.built.may_make(name)
    }

    fn remote(&self) -> Option<String> {
        self.built.remote()
    }

    fn resources(&self) -> Vec<Arc<Source>> {
        self.built.resources()
    }

    fn namespace(&self) -> Option<String> {
        self.built.namespace()
    }

    fn build(self: Arc<Self>) -> Result<Vec<Printed>> {
        if let Some(fault) = self.variables.as_ref().and_then(|it| it.fault.as_ref()) {
            return Err(complaint(fault));
        }
        self.built.clone().build()?.into_iter().map(|printed| self.finish(printed)).collect()
    }
}

/// Traces a field to a variable, or else through the object as it was built.
struct Finishing {
    part: Arc<Finished>,
    built: String,
    /// The offset of each document in the finished text, and its range in `built`.
    documents: Vec<(usize, Range<usize>)>,
    tracer: Arc<dyn Tracer>,
}

impl Finishing {
    fn variable_in(
        &self,
        built: &Node,
        object: &Node,
        path: &str,
        excerpt: Option<&Excerpt>,
    ) -> Option<&Field> {
        let (variables, text) = (self.part.variables.as_ref()?, text_to_trace(object, path, excerpt)?);
        let template =
            template_of(built.follow(path).node.text()?, &text_to_trace(object, path, None)?, excerpt);
        let used = names_in(template).filter_map(|name| variables.get(name));
        let ranked = used.map(|(value, field)| (likelihood(value.trim_matches(['"', '\'']), &text), field));
        let (rank, field) = ranked.max_by_key(|(rank, _)| *rank)?;
        // In `${registry}/release:4.18.5`, the version is the template's own.
        let is_beside_it =
            has_version(template) && rank.is_none_or(|(is_all, is_version, _)| !is_all && !is_version);
        (!is_beside_it).then_some(field)
    }
}

impl Tracer for Finishing {
    fn trace(&self, object: &Node, path: &str, excerpt: Option<&Excerpt>) -> Option<Position> {
        let common = path.strip_prefix("metadata.").map(|key| self.part.common_metadata.at(key));
        if let Some(field) = common.filter(|field| field.node().is_some_and(|it| it.text().is_some())) {
            return field.trace();
        }
        let index =
            self.documents.partition_point(|(start, _)| *start <= object.span().start).checked_sub(1)?;
        let built =
            yaml::parse(&self.built, self.documents[index].1.clone()).into_iter().next()?.root.ok()?;
        if let Some(variable) = self.variable_in(&built, object, path, excerpt) {
            return variable.trace();
        }
        if text_to_trace(&built, path, None) == text_to_trace(object, path, None) {
            return self.tracer.trace(&built, path, excerpt);
        }
        // The offsets of an excerpt hold only for the finished text.
        let position = self.tracer.trace(&built, path, None)?;
        Some(match excerpt.zip(object.follow(path).node.text()) {
            Some((excerpt, text)) => position.narrowed(text, excerpt),
            None => position,
        })
    }

    fn why_unfilled(&self) -> Option<&str> {
        match &self.part.variables {
            Some(variables) => {
                variables.why_unknown.as_deref().or(Some("its postBuild gives that no readable value"))
            }
            None => self.tracer.why_unfilled(),
        }
    }
}
