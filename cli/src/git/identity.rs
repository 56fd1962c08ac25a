//! The URLs and branches by which Flux and Argo CD may know a repository.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::repository::Repository;

pub struct Identity {
    /// Those of its remotes, as [`address_of`] gives them.
    pub addresses: Vec<String>,
    /// The branches that a change here is meant for.
    pub branches: Vec<String>,
}

impl Identity {
    /// `base` is the revision of `--base`.
    pub fn of(repository: &Repository, base: Option<&str>) -> Result<Self> {
        let lines = |arguments: &[&str]| -> Result<Vec<String>> {
            Ok(repository.text_if_any(arguments)?.unwrap_or_default().lines().map(str::to_owned).collect())
        };
        let urls = lines(&["config", "--get-regexp", r"^remote\..*\.url$"])?;
        let addresses = urls.iter().filter_map(|line| Some(address_of(line.split_once(' ')?.1))).collect();

        let mut references = lines(&["for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD"])?;
        let mut named = Vec::new();
        if let Some(base) = base {
            named = lines(&["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", base])?;
            if named.is_empty() {
                named = lines(&["for-each-ref", "--format=%(refname)", &format!("--points-at={base}")])?;
            }
        }
        // The branch of a pull request ends with its merge, so it counts only where no other is named.
        named.retain(|name| !name.starts_with("refs/tags/"));
        references.extend(if named.is_empty() {
            lines(&["symbolic-ref", "--quiet", "HEAD"])?
        } else {
            named
        });
        let branches = references.iter().filter_map(|name| {
            name.strip_prefix("refs/heads/")
                .or_else(|| Some(name.strip_prefix("refs/remotes/")?.split_once('/')?.1))
        });
        Ok(Self { addresses, branches: branches.chain(["main", "master"]).map(str::to_owned).collect() })
    }
}

/// The host and the path of a Git URL, which are the same over SSH and HTTPS. Any password is left out.
pub fn address_of(url: &str) -> String {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:[a-z+]+://(?:[^/]*@)?([^/:]*)(?::\d*)?|(?:[^/]*@)?([^/:]*)):?/*(.*?)(?:\.git)?/*$")
            .expect("a valid pattern")
    });
    URL.replace(&url.trim().to_lowercase(), "${1}${2}/${3}").into_owned()
}

#[cfg(test)]
mod tests {
    use super::address_of;

    #[test]
    fn every_spelling_of_a_repository_has_one_address() {
        for url in [
            "https://git.example.com/team/fleet",
            "https://user:token@Git.Example.com/Team/fleet.git/",
            "ssh://git@git.example.com:2222/team/fleet.git",
            "git@git.example.com:team/fleet.git",
        ] {
            assert_eq!(address_of(url), "git.example.com/team/fleet", "{url}");
        }
    }
}
