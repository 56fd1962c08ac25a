//! Keeps the engine's imports running one way, as docs/architecture.md shows them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may import from those before it.
const PARTS: [&str; 9] =
    ["read", "model", "platforms", "effects", "rules", "judge", "response", "settings", "admission"];
const PLATFORMS: [&str; 5] = ["hypershift", "aws", "nutanix", "capi", "rosa"];

/// The code of each module without its comments and tests, by the module's path.
#[cfg(test)]
fn modules() -> BTreeMap<Vec<String>, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut modules) = (vec![root.clone()], BTreeMap::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let relative: PathBuf = path.strip_prefix(&root).unwrap().with_extension("");
        let name: Vec<_> = relative
            .iter()
            .map(|part| part.to_str().unwrap().to_owned())
            .filter(|part| part != "mod")
            .collect();
        let source = fs::read_to_string(&path).unwrap();
        let lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
        modules.insert(name, lines.filter(|line| !line.trim_start().starts_with("//")).collect());
    }
    modules.retain(|name, _| name != &["lib"] && name != &["testing"]);
    modules
}

/// The name after each use of this prefix. A group such as `crate::{a, b}` gives an empty one.
#[cfg(test)]
fn named_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let is_end = |character: char| !character.is_alphanumeric() && character != '_';
    code.split(prefix).skip(1).filter_map(move |rest| rest.split(is_end).next())
}

#[cfg(test)]
fn assert_in_order(order: &[&str], own: &str, imported: &str, module: &[String]) {
    let rank = |name| {
        order
            .iter()
            .position(|known| *known == name)
            .unwrap_or_else(|| panic!("{module:?}: {name:?} is not one of {order:?}"))
    };
    assert!(rank(imported) <= rank(own), "{module:?} imports {imported}, which comes after {own}");
}

#[test]
fn parts_and_platforms_import_only_those_before_them() {
    for (module, code) in modules() {
        assert!(
            !code.contains("super::super") && (module.len() > 1 || !code.contains("super::")),
            "{module:?}: use crate::"
        );
        assert_in_order(&PARTS, &module[0], "read", &module);
        named_after(&code, "crate::").for_each(|part| assert_in_order(&PARTS, &module[0], part, &module));
        if let [part, platform, ..] = module.as_slice()
            && part == "platforms"
        {
            named_after(&code, "crate::platforms::")
                .for_each(|other| assert_in_order(&PLATFORMS, platform, other, &module));
        }
    }
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_loop() {
    let modules = modules();
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (module, code) in &modules {
        let sibling = |name: &str| [&module[..module.len() - 1], &[name.to_owned()]].concat();
        imports.insert(
            module,
            named_after(code, "super::").map(sibling).filter(|name| modules.contains_key(name)).collect(),
        );
    }
    assert!(imports.values().any(|imported| !imported.is_empty()), "no import was found");
    while let Some((&leaf, _)) =
        imports.iter().find(|(_, imported)| imported.iter().all(|name| !imports.contains_key(name)))
    {
        imports.remove(leaf);
    }
    assert!(imports.is_empty(), "these are in a loop, or import one: {:?}", imports.keys());
}
