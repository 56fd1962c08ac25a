//! One value in the settings, which can say what it is and what it should have been.

use std::fmt;

use super::json::Json;

pub(super) type Parsed<T = ()> = Result<T, String>;

/// A setting as the user gave it. It is displayed as its dotted path.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub parent: Option<&'a Setting<'a>>,
    pub key: &'a str,
    pub value: &'a Json<'a>,
}

impl fmt::Display for Setting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.parent.filter(|parent| !parent.key.is_empty()) {
            Some(parent) => write!(f, "{parent}.{}", self.key),
            None if self.key.is_empty() => f.write_str("settings"),
            None => f.write_str(self.key),
        }
    }
}

impl<'a> Setting<'a> {
    #[cold]
    pub fn refuse(&self, takes: &str) -> String {
        let found = match self.value {
            Json::List(_) => "a list".to_owned(),
            Json::Map(_) | Json::Images(_) => "a map".to_owned(),
            Json::Text(text) => format!("\"{text}\""),
            Json::Number(number) => number.to_string(),
            Json::Flag(flag) => flag.to_string(),
            Json::Null => "null".to_owned(),
        };
        format!("{self} takes {takes}, not {found}")
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Json::Null)
    }

    pub fn members(&'a self) -> Parsed<impl Iterator<Item = Setting<'a>>> {
        let members = match self.value {
            Json::Map(members) => members.as_slice(),
            Json::Null => &[],
            _ => return Err(self.refuse("a map")),
        };
        Ok(members.iter().map(|(key, value)| Setting { parent: Some(self), key, value }))
    }

    pub fn list(self, takes: &str) -> Parsed<impl Iterator<Item = Setting<'a>>> {
        let Json::List(entries) = self.value else { return Err(self.refuse(takes)) };
        Ok(entries.iter().map(move |value| Setting { value, ..self }))
    }

    pub fn text(&self, takes: &str) -> Parsed<&'a str> {
        if let Json::Text(text) = self.value { Ok(text) } else { Err(self.refuse(takes)) }
    }

    pub fn names(&self) -> Parsed<Vec<String>> {
        let takes = "a list of names";
        self.list(takes)?.map(|given| given.text(takes).map(str::to_owned)).collect()
    }

    pub fn flag(&self) -> Parsed<bool> {
        if let Json::Flag(flag) = self.value { Ok(*flag) } else { Err(self.refuse("true or false")) }
    }

    pub fn count(&self, unit: &str) -> Parsed<u32> {
        let count = if let Json::Number(number) = self.value { number.as_u64() } else { None };
        let count = count.and_then(|count| count.try_into().ok());
        count.ok_or_else(|| self.refuse(&["a whole number of ", unit, ", 0 or more"].concat()))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)], takes: &str) -> Parsed<T> {
        let text = self.text(takes)?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| self.refuse(takes))
    }

    pub fn version<T>(&self, parse: fn(&str) -> Option<T>, takes: &str) -> Parsed<T> {
        if let Json::Number(_) = self.value {
            return Err(self.refuse(takes) + "; quote it, since YAML reads 4.20 as the number 4.2");
        }
        parse(self.text(takes)?).ok_or_else(|| self.refuse(takes))
    }
}
