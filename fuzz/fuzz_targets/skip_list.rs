//! A skip list skips only the rules that it names.

#![no_main]

use cluster_lifecycle_engine::judge::{SkipList, find_rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (list, lowered) = (SkipList::parse(text), text.to_ascii_lowercase());
    assert!(list.rules.iter().all(|id| lowered.contains(id)));
    assert!(!list.names_all || lowered.contains("all"));
    for name in list.unknown {
        assert!(
            !name.is_empty() && !name.contains([',', ' ']) && find_rule(&name.to_ascii_lowercase()).is_none()
        );
    }
});
