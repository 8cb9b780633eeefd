//! Reads SPIRV-Reflect's dump: records under anchors, with a key or a reference on each line.

use std::collections::HashMap;

/// Nested keys are flattened; the first of a name counts.
#[derive(Default)]
pub struct Record<'a> {
    values: HashMap<&'a str, &'a str>,
    lists: HashMap<&'a str, Vec<&'a str>>,
}

pub struct Dump<'a>(HashMap<&'a str, Record<'a>>);

impl<'a> Dump<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (mut records, mut anchor, mut list) = (HashMap::<_, Record>::new(), "", "");
        for line in text.lines() {
            let item = line.trim_start().trim_start_matches("- ");
            if let Some(name) = item.strip_prefix('&').or(line.strip_suffix(':').filter(|_| item == line)) {
                anchor = name;
            } else if let Some(reference) = item.strip_prefix('*') {
                records.entry(anchor).or_default().lists.entry(list).or_default().push(first_word(reference));
            } else if let Some((key, value)) = item.split_once(':') {
                let record = records.entry(anchor).or_default();
                record.values.entry(key).or_insert(value.trim());
                // A list of records that have no anchors is kept as a list for each of their keys.
                if !value.trim().is_empty() {
                    record.lists.entry(key).or_default().push(value.trim());
                }
                list = key;
            }
        }
        Dump(records)
    }

    /// The record under an anchor, or a section at the top.
    pub fn record(&self, name: &str) -> Option<&Record<'a>> {
        self.0.get(first_word(name).trim_start_matches('*'))
    }

    pub fn list(&self, record: &Record, key: &str) -> Vec<&Record<'a>> {
        record.all(key).iter().filter_map(|anchor| self.record(anchor)).collect()
    }
}

impl<'a> Record<'a> {
    pub fn raw(&self, key: &str) -> &'a str {
        self.values.get(key).copied().unwrap_or_default()
    }

    pub fn all(&self, key: &str) -> &[&'a str] {
        self.lists.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, key: &str) -> &'a str {
        self.raw(key).trim_matches('"')
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        number(self.raw(key))
    }

    /// A number within `{ key: value, ... }`.
    pub fn inner(&self, key: &str, inner: &str) -> Option<u64> {
        number(self.raw(key).split_once(&format!(" {inner}: "))?.1)
    }

    /// The numbers within `[...]`.
    pub fn numbers(&self, key: &str) -> Vec<u64> {
        self.raw(key).split(['[', ']']).nth(1).unwrap_or_default().split(',').filter_map(number).collect()
    }
}

fn first_word(text: &str) -> &str {
    text.split([' ', ',']).next().unwrap_or_default()
}

/// None for -1 in either spelling, which stands for "not set".
pub fn number(text: &str) -> Option<u64> {
    first_word(text).parse().ok().filter(|&number| number != u64::from(u32::MAX))
}
