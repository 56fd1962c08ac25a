//! A rule's documentation, from the comment that opens its file.

use super::catalogue::{RULES, SOURCES};
use crate::platforms::hypershift::SKIP_RELEASE_VALIDATION;
use crate::rules::Rule;

impl Rule {
    /// Its first paragraph is a summary.
    pub fn description(&self) -> String {
        let source =
            RULES.iter().zip(SOURCES).find(|(rule, _)| rule.id == self.id).map_or("", |(_, source)| source);
        let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
        comment.flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The rule's page of the reference, in Markdown.
    pub fn reference(&self) -> String {
        let kinds: Vec<_> = self.kinds().iter().map(|kind| kind.name).collect();
        let mut facts =
            format!("- Judges: {}\n- Default: `{}`\n", kinds.join(", "), self.default_action.name());
        if self.compares_pool_with_cluster {
            facts.push_str("- Only warns on a dry run\n");
        }
        if self.skipped_by_hypershift_annotation {
            facts.push_str(&format!("- Skipped by `{SKIP_RELEASE_VALIDATION}` on the HostedCluster\n"));
        }
        let description = self.description();
        let (summary, rest) = description.split_once("\n\n").unwrap_or_default();
        format!("# {}\n\n{summary}\n\n{facts}\n{rest}", self.id)
    }
}
