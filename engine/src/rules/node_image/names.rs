//! Reads a Kubernetes minor from the name of an image. It would rather say nothing than guess.

/// Names are far shorter, and a field can hold megabytes.
pub const LONGEST_NAME: usize = 1_024;

/// The y of the one Kubernetes 1.y that the name clearly gives.
pub fn minor_in_name(name: &str) -> Option<u32> {
    let whole =
        Some(name).filter(|name| name.len() <= LONGEST_NAME && !has_variable(name))?.to_ascii_lowercase();
    let name = whole.rsplit('/').next().filter(|name| !name.contains("talos"))?;
    let is_known_family = name.starts_with("capa-ami-")
        || name.starts_with("cluster-api-ubuntu-")
        || name.starts_with("amazon-eks-") && name.contains("node");
    let is_kind_node = whole.strip_suffix(name).is_some_and(|folder| folder.ends_with("kindest/"));
    let mut found = None;
    for (at, _) in name.match_indices('1') {
        let (before, rest) = name.split_at_checked(at)?;
        let Some(minor) = minor_at_start(rest) else { continue };
        let before = before.strip_suffix('v').unwrap_or(before);
        let word = before.strip_suffix(['-', '_', '.', ':', ' ']).unwrap_or(before);
        let follows_keyword = ["kube", "k8s", "kubernetes"].iter().any(|keyword| {
            word.strip_suffix(keyword)
                .is_some_and(|start| !start.ends_with(|c: char| c.is_ascii_alphabetic()))
        });
        let counts = follows_keyword
            || is_known_family && before.ends_with('-')
            || name.starts_with("nkp-") && before.ends_with("-release-")
            || is_kind_node && before == "node:";
        if counts && found.replace(minor).is_some_and(|other| other != minor) {
            return None;
        }
    }
    found
}

/// The minor of a text that starts with `1.NN` or `1-NN`.
fn minor_at_start(text: &str) -> Option<u32> {
    let rest = text.strip_prefix('1')?.strip_prefix(['.', '-'])?;
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|minor| digits.len() == 2 && *minor >= 10)
}

/// Whether a tool has yet to fill something in.
pub fn has_variable(text: &str) -> bool {
    text.contains('$') || text.contains("{{")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_give_a_minor() {
        for (name, minor) in [
            ("ubuntu-2404-kube-v1.36.0", 36),
            ("flatcar-stable-3139.2.3-kube-v1.23.5", 23),
            ("rockylinux-9-kube-v1.35.3.qcow2", 35),
            ("nkp-rocky-9.6-release-1.34.1-20251126174702", 34),
            ("nkp-rocky9.4-kubernetes1.33.0-20250101", 33),
            ("UBUNTU_24.04_NODE_IMAGE_K8S_v1.36.2-raw.img", 36),
            ("cluster-api-ubuntu-2204-v1-27-3-nightly", 27),
            ("cluster-api-ubuntu-1804-v1-20-10-1637966027", 20),
            ("capa-ami-ubuntu-20.04-1.20.4-00-1613898574", 20),
            ("amazon-eks-node-al2023-x86_64-standard-1.36-v20260714", 36),
            ("amazon-eks-arm64-node-1.32-v20251209", 32),
            ("kindest/node:v1.26.6", 26),
            ("flatcar-stable-4230.2.0-kube-1.33.2-tooling-1.26.1-gs", 33),
            ("bottlerocket-aws-k8s-1.31-x86_64-v1.42.0-5ed15786", 31),
            ("bottlerocket-vmware-k8s-1.28-v1.16.1", 28),
            ("https://images.example.com/kube-v1.20/Ubuntu-K8s-v1.33.1.img", 33),
        ] {
            assert_eq!(minor_in_name(name), Some(minor), "{name}");
        }
    }

    #[test]
    fn names_that_do_not() {
        for name in [
            "hephaestus-kaas-2-26.05-v1.36.1",
            "flatcar-stable-amd64-capi-v1.23.13",
            "rhel-8.10-1.30.5-*",
            "130.3.20240717",
            "talos-v1.9.5-gvisor",
            "talos-v1.12.4",
            "ubuntu-24.04",
            "Ubuntu-2404-noble-amd64-base.tar.zst",
            "rocky-9.1",
            "nutanix-ubuntu-kube-20.04",
            "capi-flatcar-stable-3139.2.0",
            "capi-ubuntu-2204-gen2-1684153817",
            "0.3.1651499183",
            "flatcar_production_openstack_image-4459.2.2.img",
            "amazon-ebs.openSUSE-leap-15.6-rke2",
            "ubuntu-22.04-server-cloudimg-amd64",
            "talos-k8s-1.33",
            "ubuntu-kube-v1.32.6-${BUILD}",
            "kube-1.32-to-kube-1.33",
            "minikube-1.33",
            "kube-1.333",
        ] {
            assert_eq!(minor_in_name(name), None, "{name}");
        }
    }
}
