//! Image references: `repository[:tag][@digest]`.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image<'a> {
    pub reference: &'a str,
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    /// Never fails: a reference that no registry would take is just an image of unknown version.
    pub fn parse(reference: &'a str) -> Self {
        let (name, digest) = match reference.split_once('@') {
            Some((name, digest)) => (name, Some(digest).filter(|digest| digest.contains(':'))),
            None => (reference, None),
        };
        let (repository, tag) = match name.rsplit_once(':') {
            // A colon with a slash after it belongs to a registry's port.
            Some((repository, tag)) if !tag.contains('/') => (repository, Some(tag)),
            _ => (name, None),
        };
        Self { reference, repository, tag, digest }
    }

    /// What two references share when they pull the same image, from whichever mirror.
    pub fn identity(&self) -> &'a str {
        self.digest.unwrap_or(self.reference)
    }

    /// Whether the repository is `parent` or lies below it.
    pub fn is_within(&self, parent: &str) -> bool {
        // A name with no slash is pulled from Docker Hub, whichever host it looks like.
        let plain = self.repository.contains('/') && !self.repository.contains("..");
        let below = self.repository.strip_prefix(parent);
        plain && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts() {
        for (reference, expected) in [
            ("quay.io/a/b:4.18.5", ("quay.io/a/b", Some("4.18.5"), None)),
            ("host:5000/a", ("host:5000/a", None, None)),
            ("host:5000/a:t@sha256:ab", ("host:5000/a", Some("t"), Some("sha256:ab"))),
            ("[::1]:5000/a@sha256:ab", ("[::1]:5000/a", None, Some("sha256:ab"))),
            ("quay.io/a@", ("quay.io/a", None, None)),
        ] {
            let image = Image::parse(reference);
            assert_eq!((image.repository, image.tag, image.digest), expected);
        }
    }

    #[test]
    fn only_whole_path_segments_lie_within_a_repository() {
        let within = |reference, parent| Image::parse(reference).is_within(parent);
        assert!(within("quay.io/a:t", "quay.io/a"));
        assert!(within("quay.io/a/b:t", "quay.io/a"));
        assert!(!within("quay.io/ab:t", "quay.io/a"));
        assert!(!within("quay.io/a/../b:t", "quay.io/a"));
        assert!(!within("quay.io.example.com/a:t", "quay.io"));
        assert!(!within("quay.io:8443/a:t", "quay.io"));
        assert!(!within("quay.io:t", "quay.io"));
    }
}
