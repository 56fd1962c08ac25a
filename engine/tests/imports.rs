//! Holds the engine and the commands to the order of their tables in docs/architecture.md.
#![cfg(test)]
#![allow(clippy::indexing_slicing, reason = "the lint guards the module, and this is a test")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

const PLATFORMS: [&str; 6] = ["kubernetes", "hypershift", "aws", "nutanix", "capi", "rosa"];

/// A module's path within its crate, such as `["rules", "upgrade_path"]`.
type Module = Vec<String>;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The names in the first column of the table that starts with this heading.
fn order_in_the_manual(folder: &str) -> Vec<String> {
    let manual = fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let table = manual.split_once(&format!("| Part of `{folder}` |")).unwrap().1;
    let first_cells = table.lines().skip(2).map_while(|row| row.strip_prefix("| ")?.split(" |").next());
    let names = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    names.map(|name| name.trim_end_matches('/').to_owned()).collect()
}

/// For each module, every path that it names from `crate`, `super` or `self`. Tests do not count.
fn imports(folder: &str) -> BTreeMap<Module, BTreeSet<Module>> {
    let root = in_project(folder);
    let (mut pending, mut imports) = (vec![root.clone()], BTreeMap::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|child| child.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let relative = path.strip_prefix(&root).unwrap().with_extension("");
            let parts = relative.iter().map(|part| part.to_str().unwrap().to_owned());
            let module: Module = parts.filter(|part| part != "mod").collect();
            let source = fs::read_to_string(&path).unwrap();
            let code = source.split("\n#[cfg(test)]\nmod tests").next().unwrap();
            imports.insert(module.clone(), named_in(code, &module));
        }
    }
    imports.retain(|module, _| !["lib", "bin", "testing"].contains(&module[0].as_str()));
    imports
}

fn named_in(code: &str, module: &Module) -> BTreeSet<Module> {
    let mut found = BTreeSet::new();
    scan(code.parse().unwrap(), module, &mut found);
    found
}

fn scan(tokens: TokenStream, module: &Module, found: &mut BTreeSet<Module>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let continues_a_path = ends_with_separator(&tokens[..index]);
        match token {
            TokenTree::Group(group) if !continues_a_path => scan(group.stream(), module, found),
            TokenTree::Ident(word)
                if !continues_a_path && (word == "crate" || word == "super" || word == "self") =>
            {
                follow(&tokens[index..], module.clone(), found);
            }
            _ => {}
        }
    }
}

fn ends_with_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Punct(a), TokenTree::Punct(b)] if a.as_char() == ':' && b.as_char() == ':')
}

/// Follows one path from its first word, and each branch of a group such as `super::{a, b::{c, d}}`.
fn follow(tokens: &[TokenTree], mut path: Module, found: &mut BTreeSet<Module>) {
    match tokens {
        [TokenTree::Group(group), ..] => {
            let inside: Vec<_> = group.stream().into_iter().collect();
            let branches = inside.split(|token| matches!(token, TokenTree::Punct(it) if it.as_char() == ','));
            branches
                .filter(|branch| !branch.is_empty())
                .for_each(|branch| follow(branch, path.clone(), found));
        }
        [TokenTree::Ident(word), rest @ ..] => {
            let goes_on = rest.get(..2).is_some_and(ends_with_separator);
            match word.to_string().as_str() {
                // These stand alone in `pub(super)` and as a method's receiver.
                "crate" | "super" | "self" if !goes_on => return,
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                name => path.push(name.to_owned()),
            }
            if goes_on { follow(&rest[2..], path, found) } else { found.extend([path]) }
        }
        _ => found.extend([path]),
    }
}

#[track_caller]
fn assert_in_order(order: &[impl AsRef<str>], own: &str, imported: &str, module: &Module) {
    let rank = |name| order.iter().position(|known| known.as_ref() == name);
    assert!(
        rank(own).is_some() && rank(imported).is_some(),
        "{module:?}: {own} or {imported} has no place in the order"
    );
    assert!(rank(imported) <= rank(own), "{module:?} imports {imported}, which comes after {own}");
}

#[test]
fn each_part_imports_only_those_before_it() {
    for folder in ["engine/src", "cli/src"] {
        let order = order_in_the_manual(folder);
        for (module, paths) in imports(folder) {
            paths
                .iter()
                .chain([&module])
                .for_each(|path| assert_in_order(&order, &module[0], &path[0], &module));
        }
    }
}

#[test]
fn each_platform_imports_only_those_before_it() {
    let platform_of = |path: &Module| {
        path.get(1).filter(|it| path[0] == "platforms" && PLATFORMS.contains(&it.as_str())).cloned()
    };
    for (module, paths) in imports("engine/src") {
        let Some(own) = platform_of(&module) else { continue };
        paths
            .iter()
            .filter_map(platform_of)
            .for_each(|other| assert_in_order(&PLATFORMS, &own, &other, &module));
    }
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_loop() {
    for folder in ["engine/src", "cli/src"] {
        // An import counts between the two children of the innermost folder that holds both of its ends.
        let (all, mut siblings) = (imports(folder), BTreeMap::<&[String], BTreeSet<&[String]>>::new());
        for (module, path) in
            all.iter().flat_map(|(module, paths)| paths.iter().map(move |path| (module, path)))
        {
            let shared = module.iter().zip(path).take_while(|(a, b)| a == b).count();
            if let Some((from, to)) = module.get(..=shared).zip(path.get(..=shared)) {
                siblings.entry(from).or_default().insert(to);
            }
        }
        assert!(siblings.len() > 20, "too few imports were found in {folder}");
        while let Some((&leaf, _)) =
            siblings.iter().find(|(_, others)| others.iter().all(|it| !siblings.contains_key(it)))
        {
            siblings.remove(leaf);
        }
        assert!(siblings.is_empty(), "in {folder} these are in a loop, or import one: {:?}", siblings.keys());
    }
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let code = "use super::{a, b::{self, C}}; pub(super) fn f(&self) { crate::d::e(); g!(super::super::h); }";
    let found = named_in(code, &vec!["x".into(), "y".into()]);
    assert_eq!(Vec::from_iter(found.iter().map(|path| path.join("::"))), ["d::e", "h", "x::a", "x::b::C"]);
}
