//! The file of `--releases`, which lists the Kubernetes versions on offer and their machine images.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use cluster_lifecycle_engine::model::KubernetesVersion;

use crate::git::{Resolved, Tree};
use crate::manifest::{Problem, Source};
use crate::system::paths::{GivenPath, name_of};
use crate::walk::LEADS_OUTSIDE;
use crate::yaml::{self, Fault, Node, Value};

const SHAPE: &str = "write a list such as [{version: v1.34.1, images: {ubuntu: ami-0134}}]";

pub struct Releases(BTreeMap<KubernetesVersion, Offer>);

pub struct Offer {
    pub version: KubernetesVersion,
    /// What follows the version, such as `+rke2r2`.
    pub suffix: String,
    /// Each image by a name that the user has chosen, and that is the same in every release.
    pub images: BTreeMap<String, String>,
}

impl Releases {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, location) = (name_of(path), GivenPath::new(path).location);
        ensure!(!matches!(Tree::Working.resolve(&location), Resolved::Outside), "{name}: {LEADS_OUTSIDE}");
        let file = Source::read(path, name, &location)?;
        let offers = offers_in(&file.text).map_err(|fault| file.problem(Some(fault.offset), fault.cause))?;
        if offers.is_empty() {
            bail!(Problem::new(&file.name, format!("it lists no release; {SHAPE}")));
        }
        Ok(Self(offers))
    }

    pub fn get(&self, version: KubernetesVersion) -> Option<&Offer> {
        self.0.get(&version)
    }

    /// The releases of a minor, newest first.
    pub fn of_minor(&self, minor: u32) -> impl Iterator<Item = &Offer> {
        let [first, last] = [0, u32::MAX].map(|patch| KubernetesVersion { minor, patch });
        self.0.range(first..=last).rev().map(|(_, offer)| offer)
    }

    pub fn has_images(&self) -> bool {
        self.0.values().any(|offer| !offer.images.is_empty())
    }

    /// The name under which an image is listed. The release that the machines are on is looked at first.
    pub fn name_of_image(&self, image: &str, running: KubernetesVersion) -> Option<&str> {
        let mut listed = self.get(running).into_iter().chain(self.0.values()).flat_map(|offer| &offer.images);
        listed.find(|(_, listed)| *listed == image).map(|(name, _)| name.as_str())
    }
}

fn fault(node: &Node, cause: impl Into<String>) -> Fault {
    Fault { offset: node.span().start, cause: cause.into() }
}

fn offers_in(text: &str) -> Result<BTreeMap<KubernetesVersion, Offer>, Fault> {
    let mut offers = BTreeMap::new();
    for parsed in yaml::split(text).into_iter().flat_map(|part| yaml::parse(text, part)) {
        let root = parsed.ambiguity.map_or(parsed.root, Err)?;
        let Value::List(entries) = &root.value else {
            return Err(fault(&root, format!("this is no list; {SHAPE}")));
        };
        for entry in entries.iter() {
            if let Some(Offer { version, .. }) =
                Offer::read(entry, text).map(|it| offers.insert(it.version, it))?
            {
                return Err(fault(entry, format!("v{version} is listed twice; keep one of them")));
            }
        }
    }
    Ok(offers)
}

impl Offer {
    fn read(entry: &Node, file: &str) -> Result<Self, Fault> {
        if let Some(unknown) = entry.members().iter().find(|it| it.key != "version" && it.key != "images") {
            let cause = format!("a release has the keys version and images, and not \"{}\"", unknown.key);
            return Err(Fault { offset: unknown.start(), cause });
        }
        let text = entry.text_at("version").unwrap_or_default();
        let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it));
        let version = KubernetesVersion::parse(text).filter(|_| is_plain);
        let version =
            version.ok_or_else(|| fault(entry, "this release needs a whole version, such as v1.34.1"))?;
        let suffix = &text[text.find(['+', '-']).unwrap_or(text.len())..];
        if ["-alpha", "-beta", "-rc"].iter().any(|it| suffix.starts_with(it)) {
            return Err(fault(entry, format!("{text} is a pre-release, which no plan goes to; take it out")));
        }
        let images = entry.at("images").filter(|images| !images.is_null());
        if let Some(images) = images.filter(|images| !matches!(images.value, Value::Map(_))) {
            return Err(fault(images, "images is a map from a name to an image, as in {ubuntu: ami-0134}"));
        }
        let image = |member: &yaml::Member| {
            let image = match &member.value.value {
                Value::Text(text) => text.as_str(),
                // YAML would read the digits 2404.10 as 2404.1.
                Value::Number(_) => &file[member.value.span()],
                _ => "",
            };
            match image.is_empty() || image.contains(|it: char| it.is_control() || "\"'\\".contains(it)) {
                true => Err(fault(
                    &member.value,
                    format!("the image \"{}\" has to be one line, with no quotes in it", member.key),
                )),
                false => Ok((member.key.to_string(), image.to_owned())),
            }
        };
        let images = images.into_iter().flat_map(Node::members).map(image).collect::<Result<_, _>>()?;
        Ok(Self { version, suffix: suffix.to_owned(), images })
    }
}
