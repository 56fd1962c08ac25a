//! A version that parses is shown as it was written, and arithmetic on it keeps its order.

#![no_main]

use cluster_lifecycle_engine::model::{KubernetesVersion, Minor, Version};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let written = text.strip_prefix('v').unwrap_or(text);
    if let Some(version) = Version::parse(text) {
        assert!(written.starts_with(&version.to_string()));
        assert!(version.minor.back(3) <= version.minor && version.minor <= version.minor.next());
    }
    if let Some(minor) = Minor::parse(text) {
        assert_eq!(minor.to_string(), written);
    }
    if let Some(version) = KubernetesVersion::parse_released(text) {
        assert_eq!(Some(version.to_string().as_str()), written.split('+').next());
    }
});
