//! Tells from the inputs of a root what it may give, so that it is rendered only when that is needed.

use std::sync::{Arc, LazyLock, OnceLock};

use compact_str::{CompactString, ToCompactString};
use foldhash::HashSet;
use regex::Regex;

use crate::manifest::Source;
use crate::manifest::kinds::{is_part_of_a_name, may_be_looked_up};
use crate::yaml::{Node, Value, unescaped};

/// With any of these, Kustomize may put a name together from parts, or hold objects that its namespace does not reach.
pub const UNFORESEEABLE: [&str; 11] = [
    "configurationpolicy",
    "crds",
    "delimiter",
    "generators",
    "helmcharts",
    "items",
    "manifestwork",
    "manifestworkreplicaset",
    "openapi",
    "transformers",
    "vars",
];
/// A name of this length may have been cut short.
const LONG_NAME: usize = 48;

/// What some inputs spell.
pub struct Clues {
    pub mentions_ours: bool,
    /// They may hold an object of Flux or Argo CD that leads to more files of the repository.
    pub declares: bool,
    material: Material,
    vocabulary: OnceLock<Vocabulary>,
}

enum Material {
    Manifests(Vec<Arc<Source>>),
    Templates(Vec<Arc<Source>>),
    Values(Node),
    /// An archive, or something that would be fetched.
    Hidden,
}

/// All of it is in lower case.
#[derive(Default)]
struct Vocabulary {
    words: HashSet<CompactString>,
    /// What a template may join into a name. These have only letters and digits.
    pieces: HashSet<CompactString>,
    /// The keys and indexes of values, which are pieces to a template that loops over them.
    keys: HashSet<CompactString>,
    loops_over_keys: bool,
    is_unforeseeable: bool,
}

impl Clues {
    pub fn in_manifests(files: Vec<Arc<Source>>) -> Self {
        let texts: Vec<_> = files.iter().map(|file| file.text.as_str()).collect();
        Self::new(Self::flags_of(&texts), Material::Manifests(files))
    }

    pub fn in_templates(files: Vec<Arc<Source>>) -> Self {
        let texts: Vec<_> = files.iter().map(|file| file.text.as_str()).collect();
        Self::new(Self::flags_of(&texts), Material::Templates(files))
    }

    pub fn in_values(values: &Node) -> Self {
        Self::new(Self::flags_of(&[&values.to_json().to_string()]), Material::Values(values.clone()))
    }

    pub fn hidden() -> Self {
        Self::new((true, false), Material::Hidden)
    }

    pub fn only_declarations() -> Self {
        Self::new((false, true), Material::Manifests(Vec::new()))
    }

    fn new((mentions_ours, declares): (bool, bool), material: Material) -> Self {
        Self { mentions_ours, declares, material, vocabulary: OnceLock::new() }
    }

    fn flags_of(texts: &[&str]) -> (bool, bool) {
        (texts.iter().any(|text| may_be_looked_up(text)), texts.iter().any(|text| may_declare(text)))
    }

    /// Whether these are manifests that may hold a ConfigMap or a Secret with one of these names.
    pub fn may_provide(&self, names: &HashSet<String>) -> bool {
        !names.is_empty()
            && self.has_settings()
            && names.iter().any(|it| self.vocabulary().words.contains(it.as_str()))
    }

    /// Whether these are manifests that may hold a ConfigMap or a Secret.
    pub fn has_settings(&self) -> bool {
        // A kind that is indented, or that follows a dash, only refers to one.
        static KINDS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
                r#"(?m)(^kind|"kind"|[{,] *kind): *["']?(ConfigMap|Secret)\b|(configMap|secret)Generator"#,
            )
            .expect("a valid pattern")
        });
        matches!(&self.material, Material::Manifests(files) if files.iter().any(|it| KINDS.is_match(&it.text)))
    }

    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| {
            let mut vocabulary = Vocabulary::default();
            match &self.material {
                Material::Manifests(files) => files.iter().for_each(|it| vocabulary.add_manifest(&it.text)),
                Material::Templates(files) => files.iter().for_each(|it| vocabulary.add_template(&it.text)),
                Material::Values(values) => vocabulary.add_values(values),
                Material::Hidden => vocabulary.is_unforeseeable = true,
            }
            vocabulary
        })
    }
}

fn may_declare(text: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"kustomize\.toolkit\.fluxcd\.io\\?/v|GitRepository|FluxInstance|HelmChart\b")
            .expect("a valid pattern")
    });
    let declares =
        |text: &str| WORDS.is_match(text) || text.contains("argoproj.io/v") && text.contains("Application");
    unescaped(text).is_none_or(|text| declares(&text))
}

/// Whether these inputs together may give this word. In doubt, they may.
pub fn may_spell(clues: &[Arc<Clues>], word: &str) -> bool {
    let (word, all) = (word.to_ascii_lowercase(), Vec::from_iter(clues.iter().map(|it| it.vocabulary())));
    let is_plain = word.len() < LONG_NAME && word.chars().all(is_part_of_a_name);
    if !is_plain || all.iter().any(|it| it.is_unforeseeable || it.words.contains(&*word)) {
        return true;
    }
    let loops_over_keys = all.iter().any(|it| it.loops_over_keys);
    let is_piece = |piece: &str| {
        all.iter().any(|it| it.pieces.contains(piece) || loops_over_keys && it.keys.contains(piece))
    };
    let (word, mut ends) = (as_piece(&word), vec![0]);
    for end in 1..=word.len() {
        if ends.iter().any(|start| is_piece(&word[*start..end])) {
            ends.push(end);
        }
    }
    ends.last() == Some(&word.len())
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_part_of_a_name(next))
}

fn as_piece(word: &str) -> CompactString {
    word.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
}

impl Vocabulary {
    /// Returns the text in lower case, with its escapes written out.
    fn add_words(&mut self, text: &str) -> String {
        let plain = unescaped(text);
        self.is_unforeseeable |= plain.is_none();
        let plain = plain.unwrap_or_default().to_ascii_lowercase();
        self.words.extend(words_in(&plain).map(CompactString::from));
        plain
    }

    fn add_manifest(&mut self, text: &str) {
        let text = self.add_words(text);
        self.is_unforeseeable |=
            UNFORESEEABLE.iter().chain(&["replacements"]).any(|it| self.words.contains(*it));
        self.add_variables(&text);
    }

    fn add_variables(&mut self, text: &str) {
        static CUTS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$\{(#|\w+([#%/]|:[^-=+?]))").expect("a valid pattern"));
        self.is_unforeseeable |= CUTS.is_match(text);
        for (at, _) in text.match_indices("${") {
            self.pieces.extend(text[..at].rsplit(|next| !is_part_of_a_name(next)).next().map(as_piece));
            // The default, and whatever follows the closing brace.
            let rest = text[at + 2..].split(|next: char| next.is_whitespace() || next == '$').next();
            self.pieces.extend(words_in(rest.unwrap_or_default()).skip(1).map(as_piece));
        }
    }

    fn add_template(&mut self, text: &str) {
        static MAKES_NEW_TEXT: LazyLock<Regex> = LazyLock::new(|| {
            let functions = r"sha\d+sum|adler32sum|b\d+dec|substr|regex\w+|split\w*|rand\w+|uuidv4|trimall|trimprefix|abbrev\w*|initials|until\w*|seq|add\w*|sub|mul|div|mod|len|repeat|now|shuffle|slice|files";
            let cuts = r#"trunc\s+([^56]|.\b)|(replace|trimsuffix)\s+("[^"]*[[:alnum:]]|[^"\s])|%\d|range\s+(\S+\s*:=\s*)?\d"#;
            Regex::new(&format!(r"(^|[\s(|])\.?({functions})\b|\$\.files|{cuts}")).expect("a valid pattern")
        });
        static LOOPS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"range\s+\$\w+\s*,|\bkeys\b").expect("a valid pattern"));
        let text = self.add_words(text);
        let mut rest = text.as_str();
        while let Some((before, action, after)) =
            rest.split_once("{{").and_then(|(before, it)| it.split_once("}}").map(|(a, b)| (before, a, b)))
        {
            let before = if action.starts_with('-') { before.trim_end() } else { before };
            rest = if action.ends_with('-') { after.trim_start() } else { after };
            self.pieces.extend(before.rsplit(|next| !is_part_of_a_name(next)).next().map(as_piece));
            self.pieces.extend(words_in(rest).next().map(as_piece));
            if !action.trim_start_matches(['-', ' ']).starts_with("/*") {
                for literal in action.split(['"', '`']).skip(1).step_by(2) {
                    let literal =
                        ["%s", "%d", "%v"].iter().fold(literal.to_owned(), |it, verb| it.replace(verb, " "));
                    self.pieces.extend(words_in(&literal).map(as_piece));
                }
                self.is_unforeseeable |= MAKES_NEW_TEXT.is_match(action);
                self.loops_over_keys |= LOOPS.is_match(action);
            }
        }
    }

    fn add_values(&mut self, values: &Node) {
        match &values.value {
            Value::Map(members) => {
                for member in members.iter() {
                    self.add_words(&member.key);
                    self.keys.insert(as_piece(&member.key));
                    self.add_values(&member.value);
                }
            }
            Value::List(entries) => {
                self.keys.extend((0..entries.len()).map(|index| index.to_compact_string()));
                entries.iter().for_each(|entry| self.add_values(entry));
            }
            _ => {
                // A value may itself be a template.
                let text = values.scalar().unwrap_or_default();
                self.add_template(&text);
                self.add_variables(&text);
                self.pieces.extend(words_in(&text).chain([text.as_str()]).map(as_piece));
            }
        }
    }
}
