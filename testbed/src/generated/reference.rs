//! The rules' reference pages and the README's tables, which come from the comment that opens each rule.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::RULES;
use cluster_lifecycle_engine::judge::checker_rules::CHECKER_RULES;
use cluster_lifecycle_engine::platforms::capi::KubernetesControlPlane;
use cluster_lifecycle_engine::rules::Rule;

use super::Files;
use crate::files::in_project;

/// The folder of the reference pages, which holds nothing else.
pub const PAGES: &str = "docs/rules";
const CHECKER_PAGES: &str = "cli/src/check/pages";
const RULES_HEADING: &str = "\n## Rules\n";

pub fn files() -> Result<Files> {
    let mut files = Files::from([(in_project("README.md"), readme()?)]);
    for rule in RULES {
        let source = format!("engine/src/rules/{}.rs", rule.id.replace('-', "_"));
        let page =
            format!("<!-- `make generate` writes this page from {source}. -->\n\n{}", rule.reference());
        files.insert(in_project(format!("{PAGES}/{}.md", rule.id)), page);
    }
    Ok(files)
}

/// The README, with its tables of rules brought up to date.
fn readme() -> Result<String> {
    let readme = fs::read_to_string(in_project("README.md"))?;
    let (before, rest) = readme.split_once(RULES_HEADING).context("README.md has no section of rules")?;
    let (_, after) = rest.split_once("\n## ").context("the section of rules has no end")?;
    let mut tables = String::new();
    for platform in ["HyperShift", "ROSA", "AWS", "Nutanix"] {
        writeln!(tables, "\n### {platform}\n\n| Rule | Default | What it holds to |\n|---|---|---|")?;
        for rule in RULES.iter().filter(|rule| platforms(rule) == [platform]) {
            writeln!(tables, "{}", row(rule))?;
        }
    }
    tables.push_str("\n### Cluster API and several platforms\n\n| Rule | Default | What it holds to | On |\n|---|---|---|---|\n");
    let others: Vec<_> = RULES.iter().filter(|rule| !tables.contains(&row(rule))).collect();
    for rule in others {
        writeln!(tables, "{} {} |", row(rule), platforms(rule).join(", "))?;
    }
    tables.push_str("\n### Only in the checker\n\n| Rule | Default | What it holds to |\n|---|---|---|\n");
    for rule in CHECKER_RULES {
        let page = format!("{CHECKER_PAGES}/{}.md", rule.id);
        let text = fs::read_to_string(in_project(&page))?;
        let summary = text.split("\n\n").nth(1).with_context(|| format!("{page} has no summary"))?;
        writeln!(tables, "| [`{}`]({page}) | {} | {summary} |", rule.id, rule.default_action.name())?;
    }
    Ok(format!("{before}{RULES_HEADING}{tables}\n## {after}"))
}

fn platforms(rule: &Rule) -> Vec<&'static str> {
    let mut platforms = Vec::new();
    for kind in rule.kinds() {
        // Every row of the table of control planes counts as Cluster API, whoever releases it.
        let platform =
            if kind.is_read_as::<KubernetesControlPlane>() { "Cluster API" } else { kind.platform };
        if !platforms.contains(&platform) {
            platforms.push(platform);
        }
    }
    // Nutanix's settings are in a Cluster's variables.
    if platforms.contains(&"Nutanix") { vec!["Nutanix"] } else { platforms }
}

fn row(rule: &Rule) -> String {
    let summary = rule.description().split("\n\n").next().unwrap_or_default().replace('\n', " ");
    format!("| [`{0}`](docs/rules/{0}.md) | {1} | {summary} |", rule.id, rule.default_action.name())
}
