//! The table tests in `cases/`, whose README gives the format.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::files::{files_in, in_project, read_document, stem};
use crate::objects::{base, build, drop_null_fields, merge, request, without_status};
use crate::wapc::{Call, Module, Response};
use crate::world::{IMAGE, World};

type Names = BTreeSet<String>;

const DEFAULT_LOOKUPS: usize = 12;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    create: Option<Value>,
    audit: Option<Value>,
    old: Option<Value>,
    change: Option<Value>,
    operation: Option<String>,
    sub_resource: Option<String>,
    dry_run: bool,
    user: Option<Value>,
    settings: Option<Value>,
    cluster: Vec<Value>,
    without: Names,
    cached: Vec<Value>,
    registry: BTreeMap<String, Option<String>>,
    outage: Vec<String>,
    forbidden: Vec<String>,
    get_only: Vec<String>,
    unserved: Vec<String>,
    account: Option<String>,
    expect: Expectation,
    remedies: Vec<Value>,
    /// The rules whose warnings must match exactly.
    #[serde(skip)]
    subjects: Names,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expectation {
    deny: Names,
    warn: Names,
    quiet: bool,
    mentions: Vec<Word>,
    hides: Vec<Word>,
    lookups: Option<usize>,
    offline: bool,
    invalid: bool,
}

/// YAML reads a count or a minor version, unless it is quoted, as a number.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Word {
    Text(String),
    Number(serde_json::Number),
}

impl Word {
    fn is_in(&self, text: &str) -> bool {
        match self {
            Self::Text(word) => text.contains(word),
            Self::Number(number) => text.contains(&number.to_string()),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    /// A place to define YAML anchors, which the parser has already resolved.
    #[serde(default, rename = "anchors")]
    _anchors: IgnoredAny,
    #[serde(default)]
    rules: Names,
    cases: Vec<Case>,
}

/// Every case, named as `folder/file: name`.
pub fn all() -> Result<Vec<Case>> {
    let mut all = Vec::new();
    let folders = files_in(&in_project("testbed/cases"))?;
    for folder in folders.iter().filter(|path| path.is_dir() && !path.ends_with("objects")) {
        for path in files_in(folder)? {
            let CaseFile { rules, cases, .. } =
                serde_json::from_value(read_document(&path)?).with_context(|| path.display().to_string())?;
            all.extend(cases.into_iter().map(|case| {
                let name = format!("{}/{}: {}", stem(folder), stem(&path), case.name);
                Case { name, subjects: rules.clone(), ..case }
            }));
        }
    }
    Ok(all)
}

/// Finds everything in the text that reads as a `[rule-id]`, and gives the IDs.
pub fn tags(text: &str) -> Vec<&str> {
    let is_id = |id: &&str| {
        (*id == "skip" || id.contains('-'))
            && id.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).filter(is_id).collect()
}

pub fn tag_set(text: &str) -> Names {
    tags(text).into_iter().map(str::to_owned).collect()
}

/// Checks what must hold of every answer, whatever the request.
pub fn check_well_formed<Cost>(Call { answer, host_calls, .. }: &Call<Response, Cost>) -> Result<()> {
    let warnings = answer.warnings().concat();
    // A tool that forces changes, as Flux can, deletes an object whose refusal has code 409 or 422, or these words.
    ensure!(answer.code == (!answer.accepted).then_some(400), "answered with code {:?}", answer.code);
    for words in ["is immutable", "immutable field"] {
        ensure!(!answer.denial().contains(words), "the denial says {words:?}");
    }
    ensure!(answer.mutated_object.is_none(), "mutated the object");
    ensure!(answer.accepted || answer.message().starts_with('['), "denied without naming a rule");
    ensure!(!warnings.contains(char::is_control), "a warning holds a control character");
    ensure!(
        answer.message().chars().count().max(warnings.chars().count()) <= 4096,
        "exceeds 4096 characters"
    );
    for (index, call) in host_calls.iter().enumerate() {
        ensure!(call.misuse.is_none(), "{}", call.misuse.unwrap_or_default());
        let is_repeat = host_calls[..index].iter().any(|earlier| earlier.request == call.request);
        ensure!(!is_repeat, "looked up {} twice", call.request);
    }
    Ok(())
}

impl Case {
    pub fn settings(&self) -> Value {
        self.settings.clone().unwrap_or(json!({}))
    }

    /// A case with no request checks only its settings.
    pub fn request(&self) -> Option<Value> {
        let mut request = match (&self.old, &self.create, &self.audit) {
            (Some(old), ..) => {
                let old = build(old);
                request(&merge(old.clone(), self.change.as_ref().unwrap_or(&json!({}))), Some(&old))
            }
            (_, Some(create), _) => {
                let finalizers = json!({"metadata": {"finalizers": create["metadata"]["finalizers"]}});
                request(&merge(without_status(build(create)), &finalizers), None)
            }
            (.., audit) => request(&build(audit.as_ref()?), None),
        };
        request["subResource"] = json!(self.sub_resource);
        request["dryRun"] = json!(self.audit.is_none().then_some(self.dry_run));
        if let Some(user) = self.audit.as_ref().map(|_| json!({})).or(self.user.clone()) {
            request["userInfo"] = user;
        }
        if let Some(operation) = &self.operation {
            request["operation"] = json!(operation);
        }
        if request["operation"] == "DELETE" {
            request["object"] = Value::Null;
        }
        drop_null_fields(&mut request);
        Some(request)
    }

    pub fn world(&self) -> World {
        let mut cluster: Vec<_> = self.cluster.iter().map(build).collect();
        if !self.without.contains("ConfigMap") && !cluster.iter().any(|object| object["kind"] == "ConfigMap")
        {
            cluster.push(base("supported-versions"));
        }
        World {
            cluster,
            cached: self.cached.iter().map(build).collect(),
            registry: self.registry.clone(),
            outage: self.outage.clone(),
            forbidden: self.forbidden.clone(),
            get_only: self.get_only.clone(),
            unserved: self.unserved.clone(),
            account: self.account.clone(),
        }
    }

    pub fn run(&self, module: &Module) -> Result<()> {
        let verdict = module.validate_settings(&self.settings())?;
        ensure!(verdict.valid != self.expect.invalid, "validate_settings gave {verdict:?}");
        let Some(request) = self.request() else {
            return self.check_wording(&verdict.message.unwrap_or_default());
        };
        let call = module.validate(&request, &self.settings(), &self.world())?;
        self.check(&call).with_context(|| format!("{:#?}", call.answer))?;
        for remedy in &self.remedies {
            let remedied = merge(request.clone(), &json!({"object": remedy}));
            let answer = module.validate(&remedied, &self.settings(), &self.world())?.answer;
            ensure!(
                answer.accepted && answer.warnings().is_empty(),
                "after the remedy {remedy}: {answer:#?}"
            );
        }
        Ok(())
    }

    fn check(&self, call: &Call<Response>) -> Result<()> {
        check_well_formed(call)?;
        let (Call { answer, host_calls, .. }, expect) = (call, &self.expect);
        let warnings = answer.warnings().join("\n");
        let (denied, warned) = (tag_set(answer.denial()), tag_set(&warnings));
        ensure!(denied == expect.deny, "denied by {denied:?}, expected {:?}", expect.deny);
        let counted = &warned & &(&self.subjects | &expect.warn);
        ensure!(counted == expect.warn, "warned by {warned:?}, expected {:?}", expect.warn);
        ensure!(!expect.quiet || warnings.is_empty(), "expected no warnings");
        let lookups = host_calls.iter().filter(|call| call.is_lookup()).count();
        ensure!(lookups <= expect.lookups.unwrap_or(DEFAULT_LOOKUPS), "made {lookups} lookups");
        ensure!(
            !expect.offline || host_calls.iter().all(|call| call.capability != IMAGE),
            "contacted a registry"
        );
        if self.audit.is_some() && answer.accepted {
            ensure!(warned == tag_set(answer.message()), "the audit would not see the warnings");
        }
        self.check_wording(&format!("{} {warnings}", answer.denial()))
    }

    fn check_wording(&self, text: &str) -> Result<()> {
        let missing: Vec<_> = self.expect.mentions.iter().filter(|word| !word.is_in(text)).collect();
        ensure!(missing.is_empty(), "{text:?} does not mention {missing:?}");
        let shown: Vec<_> = self.expect.hides.iter().filter(|word| word.is_in(text)).collect();
        ensure!(shown.is_empty(), "{text:?} gives away {shown:?}");
        Ok(())
    }
}
