//! Flux's `${…}`, whose grammar looks like Bash's and is not.

use anyhow::Result;
use globset::Glob;

use crate::system::programs::{PAST_THE_LIMIT, complaint};

const MAX_NESTING: usize = 20;
const MAX_GROWTH_MIB: usize = 64;

pub enum Lookup<'v> {
    Set(&'v str),
    Unset,
    /// The cluster may have a value that the repository does not show.
    Unknown,
}

/// Where the result cannot be known, `${name}` is left in the text. That includes a variable that is unset and
/// has no default, which is an error from Flux's kustomize-controller 1.9 on, and was empty before.
pub fn substitute<'v>(text: &str, lookup: &dyn Fn(&str) -> Lookup<'v>) -> Result<String> {
    Parser { rest: text, lookup, most: text.len() + (MAX_GROWTH_MIB << 20) }.text_until(&[], 0)
}

/// The names of the variables that a text uses.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("${").skip(1).filter_map(|rest| rest.split(|next| !is_in_a_name(next)).next())
}

pub fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

struct Parser<'t, 'v> {
    rest: &'t str,
    lookup: &'t dyn Fn(&str) -> Lookup<'v>,
    most: usize,
}

impl Parser<'_, '_> {
    fn takes(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = *rest).is_some()
    }

    fn text_until(&mut self, ends: &[char], depth: usize) -> Result<String> {
        let mut text = String::new();
        loop {
            let plain = self.rest.find(|next| next == '$' || next == '\\' || ends.contains(&next));
            let (plain, rest) = self.rest.split_at(plain.unwrap_or(self.rest.len()));
            text += plain;
            self.rest = rest;
            if text.len() > self.most {
                return Err(complaint(format!("{PAST_THE_LIMIT} {MAX_GROWTH_MIB} MiB for its variables")));
            } else if self.takes("${") {
                text += &self.expression(depth + 1)?;
            } else if self.takes("$$") || self.takes("$") {
                text.push('$');
            } else if ends.contains(&'/') && self.takes("\\/") {
                text.push('/');
            } else if self.takes("\\") {
                text.push('\\');
            } else {
                return Ok(text);
            }
        }
    }

    /// Reads what follows a `${`, up to and with its `}`.
    fn expression(&mut self, depth: usize) -> Result<String> {
        const OPERATORS: [&str; 18] = [
            ":=", ":-", ":+", ":?", "=", ":", "^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%",
            "/",
        ];
        let start = self.rest;
        let refusal = || {
            let written: String =
                start.split_inclusive(['}', '\n']).next().unwrap_or_default().chars().take(40).collect();
            complaint(format!(
                "Flux cannot substitute ${{{}; write $${{ for a literal ${{",
                written.trim_end()
            ))
        };
        let wants_length = self.takes("#");
        let (name, rest) =
            self.rest.split_at(self.rest.find(|it| !is_in_a_name(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() || depth > MAX_NESTING {
            return Err(refusal());
        }
        let operator = OPERATORS.into_iter().find(|operator| self.takes(operator)).unwrap_or_default();
        let (first, second) = match operator {
            "" | "^^" | "^" | ",," | "," => (String::new(), None),
            ":" => (self.text_until(&[':', '}'], depth)?, self.argument_after(":", depth)?),
            _ if operator.starts_with('/') => {
                (self.text_until(&['/'], depth)?, Some(self.argument_after("/", depth)?.ok_or_else(refusal)?))
            }
            _ => (self.text_until(&['}'], depth)?, None),
        };
        if !self.takes("}") {
            return Err(refusal());
        }
        let has_default = [":=", ":-", ":+", ":?", "="].contains(&operator);
        let known = match (self.lookup)(name) {
            Lookup::Set("") | Lookup::Unset if has_default => Some(first),
            Lookup::Set(value) if has_default => Some(value.to_owned()),
            Lookup::Set(value) if operator.is_empty() && !wants_length => Some(value.to_owned()),
            Lookup::Set(value)
                if [value, &first, second.as_deref().unwrap_or_default()].concat().contains("${") =>
            {
                None
            }
            Lookup::Set(value) if wants_length => Some(value.len().to_string()),
            Lookup::Set(value) => apply(operator, value, &first, second.as_deref()),
            Lookup::Unset | Lookup::Unknown => None,
        };
        Ok(known.unwrap_or_else(|| format!("${{{name}}}")))
    }

    fn argument_after(&mut self, separator: &str, depth: usize) -> Result<Option<String>> {
        self.takes(separator).then(|| self.text_until(&['}'], depth)).transpose()
    }
}

/// None where Flux's result is not known.
fn apply(operator: &str, value: &str, first: &str, second: Option<&str>) -> Option<String> {
    // Each of these may cost the square of the length.
    if value.len().max(second.map_or(0, str::len)) > 1_000 {
        return None;
    }
    let (head, tail) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let replacement = second.unwrap_or_default();
    Some(match operator {
        "^" => head.to_uppercase() + tail,
        "^^" => value.to_uppercase(),
        "," => head.to_lowercase() + tail,
        ",," => value.to_lowercase(),
        ":" => match (first.parse::<isize>(), second.map(str::parse::<isize>).transpose()) {
            (Ok(start), Ok(length)) => {
                let from = value.get(usize::try_from(start).ok()?.min(value.len())..)?;
                from.get(..length.map_or(Some(from.len()), |it| usize::try_from(it).ok())?.min(from.len()))?
                    .to_owned()
            }
            _ => value.to_owned(),
        },
        "/" => value.replacen(first, replacement, 1),
        "//" => value.replace(first, replacement),
        "/#" | "/%" if replacement.is_empty() => value.to_owned(),
        "/#" => value.strip_prefix(first).map_or(value.to_owned(), |rest| format!("{replacement}{rest}")),
        "/%" => value.strip_suffix(first).map_or(value.to_owned(), |rest| format!("{rest}{replacement}")),
        _ if first.contains(['[', '{', '\\']) || first.contains("**") => None?,
        _ => {
            let (glob, is_prefix) = (Glob::new(first).ok()?.compile_matcher(), operator.starts_with('#'));
            let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
            let cuts = cuts.map(|(front, back)| if is_prefix { (front, back) } else { (back, front) });
            let kept = cuts.filter(|(cut, _)| !cut.is_empty() && glob.is_match(cut)).map(|(_, kept)| kept);
            let kept = if operator.len() == 1 {
                kept.max_by_key(|it| it.len())
            } else {
                kept.min_by_key(|it| it.len())
            };
            kept.unwrap_or(value).to_owned()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{Lookup, substitute};

    fn filled(text: &str) -> Option<String> {
        let lookup = |name: &str| match name {
            "v" => Lookup::Set("v1.33.4"),
            "empty" => Lookup::Set(""),
            "again" => Lookup::Set("$$v"),
            "secret" => Lookup::Unknown,
            _ => Lookup::Unset,
        };
        substitute(text, &lookup).ok()
    }

    #[test]
    fn each_form_gives_what_flux_gives() {
        for (text, expected) in [
            ("${v} $v $(x) \\n", "v1.33.4 $v $(x) \\n"),
            ("$$ $${v} ${again}", "$ ${v} $$v"),
            ("${x:=a} ${x:-b} ${x=c} ${x:+d} ${empty:?e} ${v:+f}", "a b c d e v1.33.4"),
            ("${x:=${v}-${y:=z}}", "v1.33.4-z"),
            ("${#v} ${v^} ${v^^} ${v,,}", "7 V1.33.4 V1.33.4 v1.33.4"),
            ("${v:1} ${v:1:4} ${v:x} ${v:99}.", "1.33.4 1.33 v1.33.4 ."),
            ("${v#v} ${v#*.} ${v##*.} ${v%.*} ${v%%.*}", "1.33.4 33.4 4 v1.33 v1"),
            ("${v/./-} ${v//./-} ${v/#v/w} ${v/%4/5} ${v/#v/}", "v1-33.4 v1-33-4 w1.33.4 v1.33.5 v1.33.4"),
            ("${x} ${secret:=a} ${x:=${secret}}", "${x} ${secret} ${secret}"),
        ] {
            assert_eq!(filled(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_flux_cannot_parse_is_refused() {
        for text in ["${v-d}", "${v+d}", "${a.b}", "${}", "${v", "${v/a}", &"${x:=".repeat(10_000)] {
            assert_eq!(filled(text), None, "{text}");
        }
    }
}
