//! Images that are chosen without regard to the version, and whether the kubelet comes from them.

use super::names::{LONGEST_NAME, has_variable, minor_in_name};
use crate::model::{Finding, Object};
use crate::platforms::aws::{
    AwsMachinePool, AwsMachineTemplate, AwsManagedMachinePool, HasInstance, Instance,
};
use crate::platforms::capi::{BootstrapSettings, Bootstrapper, ProviderMachineTemplate};
use crate::read::{Flag, Known, Text};

/// The values that pin an image, such as its name, or a gallery's name and a version.
#[derive(PartialEq)]
pub struct Pin(Vec<String>);

impl Pin {
    /// The pin in a machine template or a pool. EKS gives `usual_format` for lookups that have none.
    pub fn in_object(object: &dyn Object, usual_format: &Text) -> Known<Option<Self>> {
        if let Some(instance) = aws_instance(object) {
            let format = if instance.image_lookup_format.text()?.is_some() {
                &instance.image_lookup_format
            } else {
                usual_format
            };
            return Self::in_fields(&[&instance.ami.id, format]);
        }
        let Some(template) = object.downcast::<ProviderMachineTemplate>() else { return Ok(None) };
        Ok(template.spec.template.image_fields.first_set()?.and_then(|(_, values)| Self::of(&values)))
    }

    /// The pin in the first of these fields that is set.
    pub fn in_fields(fields: &[&Text]) -> Known<Option<Self>> {
        for field in fields {
            if let Some(value) = field.text()? {
                return Ok(Self::of(&[value]));
            }
        }
        Ok(None)
    }

    /// A lookup format is a pin too, unless it has the version in it. Nothing is known of a variable, or of a
    /// text that is too long for a name.
    fn of(values: &[&str]) -> Option<Self> {
        let may_follow =
            |value: &&str| value.len() > LONGEST_NAME || value.contains(".K8sVersion") || value.contains('$');
        (!values.iter().any(may_follow))
            .then(|| Self(values.iter().map(|value| (*value).to_owned()).collect()))
    }

    /// The warning for machines of this minor. `holder` says what has the pin. `earlier` gives the pin that
    /// they had on another minor.
    pub fn warning(
        &self,
        path: &str,
        holder: &str,
        minor: u32,
        source: KubeletSource,
        earlier: &dyn Fn() -> Option<Self>,
    ) -> Option<Finding> {
        let image = self.0.join(" ");
        let problem = match self.0.iter().find_map(|value| minor_in_name(value)) {
            _ if source == KubeletSource::Download => return None,
            Some(named) if named == minor => return None,
            Some(named) => {
                format!("{holder} has the image {image}, which is named for 1.{named} and not for 1.{minor}")
            }
            // A name of a shape that we cannot read may still have been raised in an earlier change.
            None if image.contains(&format!("v1.{minor}.")) => return None,
            None if source == KubeletSource::Image && earlier().as_ref() == Some(self) => {
                format!(
                    "the minor changes, but {holder} pins the image {image}, which decides the kubelet's version"
                )
            }
            None => return None,
        };
        Some(Finding::new(path, problem, format!("use an image that was built for 1.{minor}")).warn_only())
    }
}

/// The EC2 instances that a template or a pool describes. A node group without a launch template has none.
pub fn aws_instance(object: &dyn Object) -> Option<&Instance> {
    let of_template = object.downcast::<AwsMachineTemplate>().map(HasInstance::instance);
    of_template
        .or_else(|| object.downcast::<AwsMachinePool>().map(HasInstance::instance))
        .or_else(|| object.downcast::<AwsManagedMachinePool>()?.spec.launch_template.present())
}

/// Where a machine's kubelet comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum KubeletSource {
    Image,
    Download,
    Unknown,
}

impl KubeletSource {
    /// Without the settings, this is what the bootstrapper usually does.
    pub fn of(bootstrapper: Bootstrapper, settings: Option<&BootstrapSettings>) -> Known<Self> {
        let is_in_image = match (bootstrapper, settings) {
            (Bootstrapper::Unknown, _) => return Ok(Self::Unknown),
            (Bootstrapper::Kubeadm, Some(settings)) => !settings.installs_kubelet()?,
            (Bootstrapper::Download, Some(settings)) => {
                is_true(&settings.agent.is_air_gapped)? || is_true(&settings.is_preinstalled)?
            }
            (Bootstrapper::Talos | Bootstrapper::Download, _) => false,
            (Bootstrapper::Kubeadm | Bootstrapper::EksScript | Bootstrapper::Nodeadm, _) => true,
        };
        Ok(if is_in_image { Self::Image } else { Self::Download })
    }
}

pub fn is_true(flag: &Flag) -> Known<bool> {
    Ok(flag.get()? == Some(&true))
}

/// The warning for a k0s config that keeps its own download while the minor changes.
pub fn kept_download(
    path: &str,
    holder: &str,
    new: &BootstrapSettings,
    old: &BootstrapSettings,
) -> Option<Finding> {
    let url = new.download_url.text().ok()?.filter(|url| {
        url.len() <= LONGEST_NAME && !has_variable(url) && new.download_url == old.download_url
    })?;
    let problem =
        format!("the minor changes, but {holder} downloads k0s from {url}, which decides the version");
    Some(Finding::new(path, problem, "point downloadURL at the new version").warn_only())
}
