//! An image reference is its parts, and lies only within repositories that it starts with.

#![no_main]

use cluster_lifecycle_engine::model::Image;

libfuzzer_sys::fuzz_target!(|input: (&str, &str)| {
    let (reference, parent) = input;
    let image = Image::parse(reference);
    let name = image.tag.map_or(image.repository.to_owned(), |tag| format!("{}:{tag}", image.repository));
    match image.digest {
        Some(digest) => assert_eq!(format!("{name}@{digest}"), reference),
        None => assert_eq!(Some(name.as_str()), reference.split('@').next()),
    }
    if image.is_within(parent) {
        let rest = reference.strip_prefix(parent).unwrap();
        assert!(rest.is_empty() || rest.starts_with(['/', ':', '@']));
    }
});
