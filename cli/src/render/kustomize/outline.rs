//! Tells what a root can render from the words in its files, so that a root which no rule needs is not rendered.

use compact_str::CompactString;
use foldhash::HashSet;

use super::kustomization::Kustomization;
use crate::manifest::kinds::is_part_of_a_name;
use crate::render::clues::UNFORESEEABLE;
use crate::render::root::Sought;
use crate::yaml::unescaped;

/// Kustomize runs these after it has set the namespace.
const AFTER_THE_NAMESPACE: [&str; 2] = ["patchesjson6902", "replacements"];

/// What one kustomization's own files spell.
pub struct Outline {
    /// They are in lower case.
    words: HashSet<CompactString>,
    /// Its `namePrefix` and `nameSuffix`.
    affixes: Vec<String>,
    /// The namespace of every object, if this kustomization is the root.
    namespace: Option<String>,
    is_foreseeable: bool,
}

impl Outline {
    pub fn of(kustomization: &Kustomization) -> Self {
        let (mut words, mut is_foreseeable) = (HashSet::default(), kustomization.remote.is_none());
        for file in kustomization.all_files() {
            let plain = unescaped(&file.source.text);
            is_foreseeable &= plain.is_some();
            let plain = plain.unwrap_or_default().to_ascii_lowercase();
            words.extend(plain.split(|next| !is_part_of_a_name(next)).map(CompactString::from));
        }
        is_foreseeable &= !UNFORESEEABLE.iter().any(|word| words.contains(*word));
        // A replacement can copy a generated name, which ends in a hash.
        is_foreseeable &=
            !(words.contains("replacements") && words.iter().any(|it| it.ends_with("generator")));

        let keys = kustomization.keys.members().iter();
        let under =
            |wanted: &'static [&str]| keys.clone().filter(|it| wanted.contains(&&*it.key.to_lowercase()));
        let affixes =
            under(&["nameprefix", "namesuffix"]).map(|it| it.value.text().unwrap_or_default().to_owned());
        let namespace = kustomization.keys.text_at("namespace").filter(|namespace| {
            !namespace.is_empty()
                && under(&["namespace"]).count() == 1
                && under(&AFTER_THE_NAMESPACE).count() == 0
        });
        Self { words, affixes: affixes.collect(), namespace: namespace.map(str::to_owned), is_foreseeable }
    }
}

/// `parts` are the outlines of a root and then of all that it includes.
pub fn may_give(parts: &[&Outline], Sought { kind, namespace, name }: Sought) -> bool {
    if parts.iter().any(|part| !part.is_foreseeable) {
        return true;
    }
    let own_namespace = parts.first().and_then(|root| root.namespace.as_deref());
    let spells = |word: &str| {
        let word = word.to_ascii_lowercase();
        !word.chars().all(is_part_of_a_name) || parts.iter().any(|part| part.words.contains(&*word))
    };
    let may_have_affix =
        |name: &str| parts.iter().flat_map(|part| &part.affixes).any(|affix| name.contains(affix));
    own_namespace.zip(namespace).is_none_or(|(own, wanted)| own == wanted)
        && kind.is_none_or(spells)
        && name.is_none_or(|name| spells(name) || may_have_affix(name))
}
