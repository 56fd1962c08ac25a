//! The image of a worker or a control plane, which is in the template or the pool that it refers to.

use super::eks::{self, Machines};
use super::pins::{KubeletSource, Pin, aws_instance, is_true, kept_download};
use crate::model::{Change, Context, Finding, KubernetesVersion, Report, Resource};
use crate::platforms::aws::AwsManagedMachinePool;
use crate::platforms::capi::{
    BootstrapSettings, Bootstrapper, KubernetesControlPlane, Reference, Referent, WORKER_VERSION_PATH,
    Worker, WorkerChange, bootstrap_settings_in, is_written_by_controller, minor_changed, quiet_unless,
};
use crate::read::{Known, Text};

fn described(referent: Referent) -> String {
    ["the ", referent.kind.name, " ", referent.name].concat()
}

/// The pin that a reference led to before the change.
fn earlier_pin(context: &Context, reference: &Reference, usual_format: &Text) -> Option<Pin> {
    Pin::in_object(&*reference.infrastructure().ok()??.get_earlier(context)?, usual_format).ok()?
}

pub fn touches_control_plane(old: &KubernetesControlPlane, new: &KubernetesControlPlane) -> bool {
    minor_changed(old.version_field(), new.version_field())
        || !old.machine_template().is_same_as(new.machine_template())
}

pub fn check_control_plane(change: &Change<KubernetesControlPlane>, report: &mut Report) -> Known<()> {
    let new = change.object;
    if is_written_by_controller(change, &new.metadata) {
        return Ok(());
    }
    let source = match is_true(&new.spec.rke2_agent.is_air_gapped)? {
        true => KubeletSource::Image,
        false => KubeletSource::of(new.provider().bootstrapper, Some(new.bootstrap_settings()))?,
    };
    let on_other_minor = change.old.filter(|old| minor_changed(old.version_field(), new.version_field()));
    let path = KubernetesControlPlane::VERSION_PATH;
    if source == KubeletSource::Download {
        let old = on_other_minor.map(KubernetesControlPlane::bootstrap_settings);
        report.findings.extend(old.and_then(|old| kept_download(path, "it", new.bootstrap_settings(), old)));
    } else if let Some(referent) = new.machine_template().infrastructure()?
        && let Some(version) = new.desired_version()?
        && let Some(template) =
            referent.get(change).map_err(|why| quiet_unless(on_other_minor.is_some(), why))?
        && let Some(pin) = Pin::in_object(&*template, &Text::Absent)?
    {
        let earlier = || earlier_pin(change, on_other_minor?.machine_template(), &Text::Absent);
        report.findings.extend(pin.warning(path, &described(referent), version.minor, source, &earlier));
    }
    Ok(())
}

pub fn check_worker<K: Worker>(change: &Change<K>, report: &mut Report) -> Known<()> {
    WorkerChange::of(change)?.map_or(Ok(()), |worker| check_any_worker(change, &worker, report))
}

fn check_any_worker(context: &Context, worker: &WorkerChange, report: &mut Report) -> Known<()> {
    let (machines, minor) = (&worker.spec.template.spec, worker.version.minor);
    let get =
        |referent: Referent| referent.get(context).map_err(|why| quiet_unless(worker.changes_minor(), why));
    let bootstrap = machines.bootstrap.config_ref.bootstrap()?;
    let bootstrapper = bootstrap.map_or(Bootstrapper::Unknown, |referent| Bootstrapper::of(referent.kind));
    let config =
        bootstrap.filter(|_| bootstrapper != Bootstrapper::Talos).and_then(|it| report.part(get(it))?);
    let settings = config.as_deref().and_then(bootstrap_settings_in);
    let mut source = report.part(KubeletSource::of(bootstrapper, settings)).unwrap_or(KubeletSource::Unknown);
    if let Some((referent, settings)) = bootstrap.zip(settings).filter(|_| source == KubeletSource::Download)
    {
        report.findings.extend(download_of_other_minor(context, worker, referent, settings));
    }

    // Only on AWS can an image be missing although the kubelet does not come from it.
    let referent = machines.infrastructure_ref.infrastructure()?;
    let Some(referent) = referent.filter(|it| source != KubeletSource::Download || it.kind.platform == "AWS")
    else {
        return Ok(());
    };
    let Some(object) = get(referent)? else { return Ok(()) };
    let is_node_group = referent.kind == AwsManagedMachinePool::KIND;
    let mut eks = None;
    if is_node_group || aws_instance(&*object).is_some() {
        eks = report.part(eks::control_plane_of(context, worker.spec)).flatten();
        let on_aws =
            Machines { object: &*object, minor, eks: eks.as_deref(), path: Some(WORKER_VERSION_PATH) };
        if let Some(finding) = on_aws.no_image()? {
            let old = worker.old_on_same_minor();
            let old = old.and_then(|old| old.infrastructure_ref.infrastructure().ok()??.get_earlier(context));
            if !old.is_some_and(|old| matches!(Machines { object: &*old, ..on_aws }.no_image(), Ok(Some(_))))
            {
                report.finding(finding.warn_only_if(worker.may_be_right));
            }
            return Ok(());
        }
        on_aws.check_node_group(worker.is_new, report)?;
        report.findings.extend(on_aws.wrong_bootstrap(bootstrapper, settings)?);
    }
    if is_node_group && source == KubeletSource::Unknown {
        source = KubeletSource::Image;
    }
    let usual_format = eks.as_deref().map_or(&Text::Absent, |eks| &eks.spec.image_lookup_format);
    if let Some(pin) = Pin::in_object(&*object, usual_format)? {
        let old = worker.old.filter(|_| worker.changes_minor());
        let earlier = || earlier_pin(context, &old?.infrastructure_ref, usual_format);
        report.findings.extend(pin.warning(
            WORKER_VERSION_PATH,
            &described(referent),
            minor,
            source,
            &earlier,
        ));
    }
    Ok(())
}

/// A config of k0s or k3s can name what to download, and that then beats the worker's version.
fn download_of_other_minor(
    context: &Context,
    worker: &WorkerChange,
    referent: Referent,
    settings: &BootstrapSettings,
) -> Option<Finding> {
    if let Ok(Some(own)) = KubernetesVersion::in_field(&settings.version)
        && own.minor != worker.version.minor
    {
        let problem =
            format!("{} has its own version, {own}, which beats {}", described(referent), worker.version);
        return Some(
            Finding::new(WORKER_VERSION_PATH, problem, "remove that version, or change it too").warn_only(),
        );
    }
    let old = worker.old.filter(|_| worker.changes_minor() && !settings.download_url.is_absent())?;
    let old = old.bootstrap.config_ref.bootstrap().ok()??.get_earlier(context)?;
    kept_download(WORKER_VERSION_PATH, &described(referent), settings, bootstrap_settings_in(&*old)?)
}
