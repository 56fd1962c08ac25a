//! Release images that do not pull what their author meant.

use crate::model::upgrade::Architecture;
use crate::model::{Change, Finding, Image, Report, Version, Versioned};
use crate::platforms::hypershift::{CONTROL_PLANE_RELEASE_PATH, HostedCluster, NodePool};
use crate::read::{Known, Text};
use crate::rules::pool_architecture;

pub fn check_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let old = change.old.map(|old| &old.spec.release.image);
    let Some(edit) = ImageEdit::new(HostedCluster::VERSION_PATH, old, &change.object.spec.release.image)
    else {
        return Ok(());
    };
    edit.check_reference(&|image| HostedCluster::resolve(change, image), report);
    let is_reported_multi = change.stored().status.payload_arch.is("Multi") == Ok(true);
    if let Some(architecture) = edit.leaves_multi_for(is_reported_multi)
        && !pool_architecture::refuses_release(change)
    {
        report.finding(edit.one_architecture(architecture, "OpenShift does not support"));
    }
    Ok(())
}

pub fn check_control_plane(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let old = change.old.and_then(|old| old.spec.control_plane_release.present()).map(|old| &old.image);
    if let Some(release) = change.object.spec.control_plane_release.present()
        && let Some(edit) = ImageEdit::new(CONTROL_PLANE_RELEASE_PATH, old, &release.image)
    {
        edit.check_reference(&|image| HostedCluster::resolve(change, image), report);
    }
    Ok(())
}

pub fn check_pool(change: &Change<NodePool>, report: &mut Report) -> Known<()> {
    let (old, spec) = (change.old.map(|old| &old.spec.release.image), &change.object.spec);
    let Some(edit) = ImageEdit::new(NodePool::VERSION_PATH, old, &spec.release.image) else { return Ok(()) };
    edit.check_reference(&|image| NodePool::resolve(change, image), report);
    // A pool has one architecture, and loses nothing with the release for that one.
    if let Some(architecture) = edit.leaves_multi_for(false)
        && let Some(own) = pool_architecture::compared_arch(change.object)?
        && !pool_architecture::has(architecture, own)
    {
        report.finding(
            edit.one_architecture(architecture, &["the pool's ", own, " nodes cannot run"].concat()),
        );
    }
    Ok(())
}

/// The reference that a request writes into a field, and the one that it replaces.
struct ImageEdit<'a> {
    path: &'static str,
    old: Option<Image<'a>>,
    new: Image<'a>,
}

type Resolve<'a> = &'a dyn Fn(&str) -> Known<Version>;

impl<'a> ImageEdit<'a> {
    /// An image that cannot be read is left for the checks of the version to report.
    fn new(path: &'static str, old: Option<&'a Text>, new: &'a Text) -> Option<Self> {
        let image = |field: &'a Text| field.present().map(|reference| Image::parse(reference));
        Some(Self { path, old: old.and_then(image), new: image(new)? })
    }

    fn check_reference(&self, resolve: Resolve, report: &mut Report) {
        if let Some(finding) = self.stale_digest(resolve).or_else(|| self.impossible_tag()) {
            report.finding(finding);
        }
    }

    fn old_with_same_digest(&self) -> Option<Image<'a>> {
        self.old.filter(|old| old.digest.is_some() && old.digest == self.new.digest)
    }

    fn stale_digest(&self, resolve: Resolve) -> Option<Finding> {
        let named = self.new.digest.and(self.new.tag).and_then(Version::parse)?;
        // A digest that nothing knows resolves to its tag, so then only the old tag can contradict the new one.
        let references = [Some(self.new), self.old_with_same_digest()].into_iter().flatten();
        let pulled =
            references.filter_map(|image| resolve(image.reference).ok()).find(|pulled| *pulled != named)?;
        Some(Finding::new(
            self.path,
            format!(
                "the tag says {named}, but the digest decides what is pulled, and it is that of {pulled}"
            ),
            format!("use the digest of {named}, or remove the digest"),
        ))
    }

    fn impossible_tag(&self) -> Option<Finding> {
        let tag = self.new.tag.unwrap_or("latest");
        (self.new.digest.is_none() && !self.new.tag_may_exist()).then(|| {
            Finding::new(
                self.path,
                format!("OpenShift's repository has no tag such as {tag}, so the image cannot be pulled"),
                "write the version and then -multi, -x86_64, -aarch64, -ppc64le or -s390x",
            )
        })
    }

    /// The one architecture that is left, if this edit takes a multi-arch release away.
    fn leaves_multi_for(&self, is_reported_multi: bool) -> Option<Architecture> {
        let in_tag = |image: Image| Architecture::split_tag(image.tag?).1;
        // The status may lag the spec, so it counts only where the old tag does not tell.
        let was_multi = in_tag(self.old?).map_or(is_reported_multi, |old| old == Architecture::MULTI);
        in_tag(self.new)
            .filter(|new| was_multi && *new != Architecture::MULTI && self.old_with_same_digest().is_none())
    }

    fn one_architecture(&self, architecture: Architecture, consequence: &str) -> Finding {
        let tag = architecture.tag_suffix.trim_start_matches('-');
        let problem = format!("it goes from a multi-arch release to one for {tag} only, which {consequence}");
        Finding::new(self.path, problem, "use the release's -multi image")
    }
}
