//! The catalogue of rules. To add one, write `rules/<id>.rs` and name it in the list below.

use crate::change::Change;
use crate::finding::{Known, Report};
use crate::kinds::{Kind, Object};
use crate::settings::Action;

pub struct Rule {
    pub id: &'static str,
    pub kinds: &'static [Kind],
    pub default_action: Action,
    /// Such a rule only warns on a dry run.
    pub compares_pool_with_cluster: bool,
    pub skipped_by_hypershift_annotation: bool,
    /// A rule whose findings make this one's warnings redundant.
    pub echoes: Option<&'static Rule>,
    /// Whether an update, from the old object to the new, touches what this rule judges.
    pub fields_changed: fn(&Object, &Object) -> bool,
    /// An error leaves the rest of the rule unverified, and keeps what it has already reported.
    pub check: fn(&Change, &mut Report) -> Known<()>,
}

macro_rules! catalogue {
    ($($module:ident),+ $(,)?) => {
        $(pub mod $module;)+

        /// In the order of a response.
        pub static RULES: &[&Rule] = &[$(&$module::RULE),+];

        /// Apart from [`RULES`], so that the module does not carry it.
        static SOURCES: &[&str] = &[$(include_str!(concat!(stringify!($module), ".rs"))),+];
    };
}

catalogue![
    pool_version_skew,
    pool_matches_cluster,
    release_supported,
    upgrade_path,
    network_type,
    minimum_kubelet_version,
    version_gate,
    nutanix_address_clash,
    dedicated_host,
    stranded_pool,
    cluster_upgradeable,
    pool_architecture,
    network_overlap,
];

impl Rule {
    pub fn find(id: &str) -> Option<&'static Rule> {
        RULES.iter().copied().find(|rule| rule.id == id)
    }

    /// The comment that opens the rule's file, whose first paragraph is a summary.
    pub fn description(&self) -> String {
        let source =
            RULES.iter().zip(SOURCES).find(|(rule, _)| rule.id == self.id).map_or("", |(_, source)| source);
        let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
        comment.flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The rule's page of the reference, in Markdown.
    pub fn reference(&self) -> String {
        let kinds: Vec<_> = self.kinds.iter().map(|kind| kind.names().kind).collect();
        let mut facts =
            format!("- Judges: {}\n- Default: `{}`\n", kinds.join(", "), self.default_action.name());
        if self.compares_pool_with_cluster {
            facts.push_str("- Only warns on a dry run\n");
        }
        if self.skipped_by_hypershift_annotation {
            facts.push_str(&format!(
                "- Skipped by `{}` on the HostedCluster\n",
                crate::waivers::HYPERSHIFT_SKIP
            ));
        }
        let description = self.description();
        let (summary, rest) = description.split_once("\n\n").unwrap_or_default();
        format!("# {}\n\n{summary}\n\n{facts}\n{rest}", self.id)
    }
}
