//! The examples in each rule's documentation, which the tests, the demo and `e2e.bats` all run.
//!
//! Under "Example" and under "Fix", the last YAML document is applied and those before it are stored
//! already. The fix starts from what the example stored. A block that has the comment `# kubectl delete`
//! deletes its last document instead.

use anyhow::{Context, Result};
use cluster_lifecycle_engine::rules::Rule;
use serde_json::{Value, json};

use crate::files::parse_documents;
use crate::objects::{base, is_same_object, merge, request};
use crate::world::World;

pub struct Example {
    pub stored: Vec<Value>,
    pub applied: Value,
    /// The request deletes that object, and does not apply it.
    pub deletes: bool,
}

impl Example {
    /// The bad example and its fix.
    pub fn of(rule: &Rule) -> Result<[Self; 2]> {
        let description = rule.description();
        let section = |heading: &str| {
            let (_, text) =
                description.split_once(heading).with_context(|| format!("{} lacks {heading}", rule.id))?;
            let yaml =
                text.split("\n## ").next().and_then(|text| text.split_once("```yaml")?.1.split_once("```"));
            let (yaml, _) = yaml.with_context(|| format!("{} has no YAML under {heading}", rule.id))?;
            let documents = parse_documents(yaml)?;
            let placed = |object| merge(json!({"metadata": {"namespace": "clusters"}}), &object);
            let mut stored: Vec<_> = documents.into_iter().map(placed).collect();
            let applied = stored.pop().context("the example is empty")?;
            anyhow::Ok(Self { stored, applied, deletes: yaml.contains("# kubectl delete") })
        };
        let bad = section("## Example")?.on_top_of(&[base("supported-versions")]);
        let fix = section("## Fix")?.on_top_of(&bad.stored);
        Ok([bad, fix])
    }

    fn on_top_of(&self, earlier: &[Value]) -> Self {
        let kept = earlier.iter().filter(|old| !self.stored.iter().any(|new| is_same_object(old, new)));
        Self { stored: kept.chain(&self.stored).cloned().collect(), applied: self.applied.clone(), ..*self }
    }

    pub fn request(&self) -> Value {
        if self.deletes {
            let deletion = json!({"operation": "DELETE", "object": null});
            return merge(request(&self.applied, Some(&self.applied)), &deletion);
        }
        request(&self.applied, self.stored.iter().find(|stored| is_same_object(stored, &self.applied)))
    }

    pub fn world(&self) -> World {
        World::of(self.stored.clone())
    }
}
