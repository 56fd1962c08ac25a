//! Where a plan should end, and the releases that it should keep off.

use std::fmt;

use cluster_lifecycle_engine::model::KubernetesVersion;

use crate::graph::Target;

const LATEST_PATCH: &str = "latest-patch";
/// A plan passes through each minor, so a mistyped one must not be far off.
const HIGHEST_KUBERNETES_MINOR: u32 = 99;

/// The value of `--to`.
#[derive(Clone, Copy)]
pub enum Goal {
    OpenShift(Target),
    /// Without a patch, any release of the minor will do.
    Kubernetes {
        minor: u32,
        patch: Option<u32>,
    },
    /// Each cluster and each pool stays on its own minor.
    LatestPatch,
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text == LATEST_PATCH {
            return Ok(Self::LatestPatch);
        }
        let exact = KubernetesVersion::parse(text);
        match exact.or_else(|| KubernetesVersion::parse(&format!("{text}.0"))) {
            Some(KubernetesVersion { minor, .. }) if minor > HIGHEST_KUBERNETES_MINOR => {
                Err(format!("it is past the limit of 1.{HIGHEST_KUBERNETES_MINOR}"))
            }
            Some(KubernetesVersion { minor, .. }) if !text.contains(['-', '+']) => {
                Ok(Self::Kubernetes { minor, patch: exact.map(|it| it.patch) })
            }
            _ => Target::parse(text).map(Self::OpenShift),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OpenShift(target) => target.fmt(f),
            Self::Kubernetes { minor, patch: None } => write!(f, "1.{minor}"),
            Self::Kubernetes { minor, patch: Some(patch) } => write!(f, "1.{minor}.{patch}"),
            Self::LatestPatch => f.write_str("their latest patch"),
        }
    }
}

/// The value of `--avoid`.
#[derive(clap::Args)]
pub struct Avoided {
    /// Keep every route off this release, such as 4.19.41. Repeat this for each release
    #[arg(long = "avoid", id = "avoid", value_name = "VERSION", value_delimiter = ',', value_parser = release_name)]
    names: Vec<String>,
}

impl Avoided {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The release is written without a `v` or a suffix, as in `4.19.41` or `1.34.1`.
    pub fn has(&self, release: impl fmt::Display) -> bool {
        !self.is_empty() && self.names.contains(&release.to_string())
    }
}

fn release_name(text: &str) -> Result<String, &'static str> {
    let version = semver::Version::parse(text.strip_prefix('v').unwrap_or(text));
    let semver::Version { major, minor, patch, .. } =
        version.map_err(|_| "give a whole version, such as 4.19.41 or v1.34.1")?;
    Ok(format!("{major}.{minor}.{patch}"))
}
