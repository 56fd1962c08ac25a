//! The images of EKS workers, and the kube-proxy add-on. Amazon Linux 2 (AL2) has no image after 1.32.

use std::sync::Arc;

use super::pins::aws_instance;
use crate::model::{Change, Context, Finding, KubernetesVersion, Object, Report, Resource};
use crate::platforms::aws::{
    AwsMachinePool, AwsMachinePoolSpec, AwsManagedMachinePool, Instance, NodeGroupSpec,
};
use crate::platforms::capi::{
    BootstrapSettings, Bootstrapper, Cluster, KubernetesControlPlane, MachinePool, NamedVersion, WorkerSpec,
    control_plane_version_changed, is_judged_by_itself, is_written_by_controller,
};
use crate::read::{Cause, Known, Text, Weight};

const FIRST_MINOR_WITHOUT_AL2: u32 = 33;
/// kube-proxy may be this many minors behind the API server.
const KUBE_PROXY_SKEW: u32 = 3;

/// The worker's control plane, if that is EKS and can be found.
pub fn control_plane_of(
    context: &Context,
    worker: &WorkerSpec,
) -> Known<Option<Arc<KubernetesControlPlane>>> {
    let found = Cluster::find(context, &worker.cluster_name).and_then(|cluster| {
        let is_eks = cluster.provider()?.is_some_and(|provider| provider.id == "eks");
        if is_eks { cluster.kubernetes_control_plane(context) } else { Ok(None) }
    });
    match found {
        // pool-version-skew says so.
        Err(why) if why.cause == Cause::MissingCluster => Ok(None),
        found => found,
    }
}

/// The image that the provider, or EKS, chooses for a worker.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    /// The provider looks AL2 up, by `ami.eksLookupType`.
    Al2Lookup,
    Al2023Lookup,
    /// An ID, or a lookup of the user's own.
    Custom,
    /// EKS chooses AL2, by `amiType`.
    Al2Type,
    Other,
}

/// A template or a pool of EC2 instances, with its worker's minor and control plane.
#[derive(Clone, Copy)]
pub struct Machines<'a> {
    pub object: &'a dyn Object,
    pub minor: u32,
    pub eks: Option<&'a KubernetesControlPlane>,
    /// The worker's field to report at. Without one, the request is for `object` itself.
    pub path: Option<&'static str>,
}

impl Machines<'_> {
    fn node_group(&self) -> Option<&NodeGroupSpec> {
        self.object.downcast::<AwsManagedMachinePool>().map(|group| &group.spec)
    }

    fn choice(&self) -> Known<Choice> {
        if let Some(group) = self.node_group()
            && !group.launch_template.is_set()?
        {
            return Ok(if ami_type(group)?.starts_with("AL2_") { Choice::Al2Type } else { Choice::Other });
        }
        let Some((instance, eks)) = aws_instance(self.object).zip(self.eks) else { return Ok(Choice::Other) };
        let of_cluster =
            [&eks.spec.image_lookup_format, &eks.spec.image_lookup_org, &eks.spec.image_lookup_base_os];
        for field in custom_image_fields(instance).into_iter().chain(of_cluster) {
            if field.text()?.is_some() {
                return Ok(Choice::Custom);
            }
        }
        Ok(match instance.ami.eks_lookup_type.text()? {
            None | Some("AmazonLinux" | "AmazonLinuxGPU") => Choice::Al2Lookup,
            Some(other) if other.starts_with("AmazonLinux2023") => Choice::Al2023Lookup,
            Some(_) => Choice::Other,
        })
    }

    /// `problem` follows the object's kind and name.
    fn finding(&self, own_path: &'static str, problem: &str, remedy: &str) -> Finding {
        let subject = ["the ", self.object.kind().name, " ", self.object.metadata().name(), " "].concat();
        Finding::new(self.path.unwrap_or(own_path), subject + problem, remedy)
    }

    /// The finding for machines that certainly get no image.
    pub fn no_image(&self) -> Known<Option<Finding>> {
        if self.minor < FIRST_MINOR_WITHOUT_AL2 {
            return Ok(None);
        }
        let problem = format!("asks for Amazon Linux 2, which has no image for 1.{}", self.minor);
        Ok(match self.choice()? {
            Choice::Al2Lookup => {
                let remedy = "set its ami.eksLookupType to AmazonLinux2023, and bootstrap with nodeadm";
                let cure = if self.path.is_some() { self.object.kind() } else { MachinePool::KIND };
                Some(
                    self.finding("spec.awsLaunchTemplate.ami.eksLookupType", &problem, remedy).cured_by(cure),
                )
            }
            Choice::Al2Type => Some(self.finding("spec.amiType", &problem, NEW_NODE_GROUP)),
            _ => None,
        })
    }

    /// The warnings about a node group's own fields.
    pub fn check_node_group(&self, is_new: bool, report: &mut Report) -> Known<()> {
        let Some(group) = self.node_group() else { return Ok(()) };
        let mut warn =
            |path, problem: &str, remedy| report.finding(self.finding(path, problem, remedy).warn_only());
        let ami_type = ami_type(group)?;
        // Bottlerocket's versions look alike, and are its own.
        if let Some(pinned) = group.ami_version.text()?.filter(|_| !ami_type.starts_with("BOTTLEROCKET"))
            && minor_of_release(pinned).is_some_and(|minor| minor != self.minor)
        {
            let problem = format!("has the amiVersion {pinned}, which EKS refuses on 1.{}", self.minor);
            warn("spec.amiVersion", &problem, "remove amiVersion, or name a release for that minor");
        }
        if !is_new {
            return Ok(());
        }
        // The provider sends no version when it creates a node group.
        if self.minor < FIRST_MINOR_WITHOUT_AL2
            && self.choice()? == Choice::Al2Type
            && let Some(eks) = self.eks
            && let Some(version) = eks.desired_version()?.max(eks.running_version()?)
            && version.minor >= FIRST_MINOR_WITHOUT_AL2
        {
            let problem = format!(
                "asks for Amazon Linux 2, and if it is new, EKS creates it at the cluster's 1.{}, which has no such image",
                version.minor
            );
            warn("spec.amiType", &problem, NEW_NODE_GROUP);
        }
        if let Some(template) = group.launch_template.get()?
            && template.ami.id.text()?.is_none()
            && ami_type != "CUSTOM"
        {
            let problem = format!(
                "has the amiType {ami_type} and a launch template that is given an image, and EKS creates no such node group"
            );
            warn("spec.amiType", &problem, "set amiType to CUSTOM");
        }
        Ok(())
    }

    /// The warning for user data that may not run on the image.
    pub fn wrong_bootstrap(
        &self,
        bootstrapper: Bootstrapper,
        settings: Option<&BootstrapSettings>,
    ) -> Known<Option<Finding>> {
        const USE_NODEADM: &str = "bootstrap with a NodeadmConfigTemplate, or a NodeadmConfig for a pool";
        let runs_script = bootstrapper == Bootstrapper::EksScript
            && settings.map_or(Ok(None), |settings| settings.command_override.text())?.is_none();
        let has_al2 = self.minor < FIRST_MINOR_WITHOUT_AL2;
        let (problem, remedy) = match self.choice()? {
            Choice::Al2023Lookup if runs_script => (
                "asks for Amazon Linux 2023, on which an EKSConfig's bootstrap.sh only prints an error",
                USE_NODEADM,
            ),
            Choice::Custom if runs_script && !has_al2 => (
                "has a custom image, and an EKSConfig's bootstrap.sh fails if that is Amazon Linux 2023",
                USE_NODEADM,
            ),
            Choice::Al2Lookup if bootstrapper == Bootstrapper::Nodeadm && has_al2 => (
                "asks for Amazon Linux 2, but nodeadm is meant for Amazon Linux 2023",
                "set its ami.eksLookupType to AmazonLinux2023",
            ),
            _ => return Ok(None),
        };
        Ok(Some(self.finding("spec", problem, remedy).warn_only()))
    }
}

const NEW_NODE_GROUP: &str = "use a new node group with an amiType such as AL2023_x86_64_STANDARD, since a stored amiType cannot change";

fn ami_type(group: &NodeGroupSpec) -> Known<&str> {
    Ok(group.ami_type.text()?.unwrap_or("AL2_x86_64"))
}

fn custom_image_fields(instance: &Instance) -> [&Text; 4] {
    [
        &instance.ami.id,
        &instance.image_lookup_format,
        &instance.image_lookup_org,
        &instance.image_lookup_base_os,
    ]
}

/// The minor of a release such as `1.35.6-20260714`.
fn minor_of_release(release: &str) -> Option<u32> {
    let (version, date) = release.split_once('-')?;
    let is_date = date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit());
    Some(KubernetesVersion::parse(version).filter(|_| is_date)?.minor)
}

fn image_changed(old: &dyn Object, new: &dyn Object) -> bool {
    let fields = |object| aws_instance(object).map(|it| (custom_image_fields(it), &it.ami.eks_lookup_type));
    fields(old) != fields(new)
}

pub fn touches_pool(old: &AwsMachinePool, new: &AwsMachinePool) -> bool {
    image_changed(old, new)
}

pub fn touches_node_group(old: &AwsManagedMachinePool, new: &AwsManagedMachinePool) -> bool {
    old.spec.ami_type != new.spec.ami_type
        || old.spec.ami_version != new.spec.ami_version
        || image_changed(old, new)
}

pub fn check_pool(change: &Change<AwsMachinePool>, report: &mut Report) -> Known<()> {
    let AwsMachinePoolSpec { max_size, launch_template, .. } = &change.object.spec;
    // The lookups are spared for a pool that launches nothing, or that names its image.
    let launches_nothing = change.is_create() && max_size.non_zero()?.is_none();
    if launches_nothing || launch_template.ami.id.text()?.is_some() {
        return Ok(());
    }
    check_by_its_worker(change, report)
}

/// Judges a pool that is written after its MachinePool, as Flux always does.
pub fn check_by_its_worker(context: &Context, report: &mut Report) -> Known<()> {
    let (object, metadata) = (context.request.object, context.request.object.metadata());
    if is_written_by_controller(context, metadata) {
        return Ok(());
    }
    let key = MachinePool::key_of_infrastructure(object.kind().name, metadata.name());
    let workers = context.list::<MachinePool>(key).map_err(|why| match why.cause {
        Cause::NotGranted | Cause::NotServed => why.at_most(Weight::Record),
        _ => why,
    })?;
    let Some(worker) = workers.first().filter(|worker| !is_judged_by_itself(context, worker.as_ref())) else {
        return Ok(());
    };
    let Some(KubernetesVersion { minor, .. }) = KubernetesVersion::in_field(worker.spec.version())? else {
        return Ok(());
    };
    let eks = report.part(control_plane_of(context, &worker.spec)).flatten();
    let machines = Machines { object, minor, eks: eks.as_deref(), path: None };
    let had_no_image = |object| matches!(Machines { object, ..machines }.no_image(), Ok(Some(_)));
    if let Some(finding) = machines.no_image()?.filter(|_| !context.request.old.is_some_and(had_no_image)) {
        report.finding(finding.warn_only_if(
            context.request.dry_run || worker.spec.has_no_replicas() || metadata.is_owned_by_topology(),
        ));
    }
    machines.check_node_group(context.is_create() && !object.has_status(), report)
}

pub fn touches_addons(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    !new.spec.addons.readable().is_empty()
        && (old.spec.addons != new.spec.addons || control_plane_version_changed(old, new))
}

pub fn check_kube_proxy(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    let control_plane = change.object;
    if control_plane.provider().id == "eks"
        && let Some((index, NamedVersion { version, .. })) =
            control_plane.spec.addons.find(|it| it.name.is("kube-proxy"))?
        && let Some(proxy) = version.text()?.and_then(KubernetesVersion::parse)
        && let Some(KubernetesVersion { minor, .. }) = control_plane.desired_version()?
    {
        let fault = match minor.checked_sub(proxy.minor) {
            None => "ahead of",
            Some(behind) if behind > KUBE_PROXY_SKEW => "more than three minors behind",
            Some(_) => return Ok(()),
        };
        let finding = Finding::new(
            format!("spec.addons[{index}].version"),
            format!("kube-proxy {proxy} is {fault} the cluster's 1.{minor}"),
            format!("use a version of the add-on for 1.{minor}"),
        );
        report.finding(finding.keyed((proxy.minor, minor)).warn_only());
    }
    Ok(())
}
