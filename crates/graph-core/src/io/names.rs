//! Giving each name in a file a vertex.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::ErrorKind::Malformed;
use super::error::Result;
use super::text::shown;
use crate::Labels;

/// Numbers names in the order in which they first appear.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// Short names are keys themselves. Comparing with a name in the text would miss the cache.
    short: FxHashMap<[u64; 2], u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
}

/// The bytes of a name of up to 15, below a 1 that marks their start.
#[inline]
fn packed(name: &str) -> Option<[u64; 2]> {
    let bytes = (name.len() < 16).then(|| name.bytes())?;
    let key = bytes.fold(1, |key, byte| key << 8 | u128::from(byte));
    Some([(key >> 64) as u64, key as u64])
}

fn unpacked([high, low]: [u64; 2]) -> String {
    let key = u128::from(high) << 64 | u128::from(low);
    String::from_utf8_lossy(&key.to_be_bytes()[key.leading_zeros() as usize / 8 + 1..]).into()
}

impl<'a> Names<'a> {
    #[inline]
    pub fn vertex(&mut self, name: Cow<'a, str>) -> u32 {
        let next = (self.short.len() + self.long.len()) as u32;
        match packed(&name) {
            Some(key) => *self.short.entry(key).or_insert(next),
            // Copies lie close together, and so stay in the cache. The text's own do not.
            None => self.long.get(&*name).copied().unwrap_or_else(|| {
                self.long.insert(name.into_owned().into(), next);
                next
            }),
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        packed(name)
            .map_or_else(|| self.long.contains_key(name), |key| self.short.contains_key(&key))
    }

    pub fn into_vec(self) -> Vec<String> {
        let mut names = vec![String::new(); self.short.len() + self.long.len()];
        self.short.into_iter().for_each(|(key, v)| names[v as usize] = unpacked(key));
        self.long.into_iter().for_each(|(name, v)| names[v as usize] = name.into_owned());
        names
    }
}

/// The nodes of a format that declares each one, before or after the edges that use it.
#[derive(Default)]
pub(super) struct Nodes<'a> {
    ids: Names<'a>,
    /// For each node, where it is first used if it is not yet declared.
    undeclared: Vec<Option<usize>>,
}

impl<'a> Nodes<'a> {
    /// `None` if the node was declared before.
    pub fn declare(&mut self, id: Cow<'a, str>) -> Option<u32> {
        let v = self.mention(id, 0);
        self.undeclared[v as usize].take().map(|_| v)
    }

    pub fn mention(&mut self, id: Cow<'a, str>, offset: usize) -> u32 {
        let v = self.ids.vertex(id);
        if v as usize == self.undeclared.len() {
            self.undeclared.push(Some(offset));
        }
        v
    }

    /// The ids, once every node that an edge uses is declared. `line` finds an offset's line.
    pub fn into_ids(self, line: impl Fn(usize) -> u64) -> Result<Vec<String>> {
        let ids = self.ids.into_vec();
        match self.undeclared.iter().zip(&ids).find_map(|(used, id)| used.zip(Some(id))) {
            Some((offset, id)) => Err(Malformed.at(
                line(offset),
                format!("an edge uses node {}, which is not declared", shown(id)),
            )),
            None => Ok(ids),
        }
    }
}

/// Optional names as labels, if each of the `vertices` has one of its own.
pub(super) fn distinct_labels(mut named: Vec<(u32, String)>, vertices: usize) -> Option<Labels> {
    named.sort_unstable_by_key(|&(v, _)| v);
    let distinct: FxHashSet<_> = named.iter().map(|(_, name)| name).collect();
    let complete = named.iter().map(|&(v, _)| v as usize).eq(0..vertices);
    (complete && distinct.len() == vertices)
        .then(|| Labels::named(named.into_iter().map(|(_, name)| name).collect()))
}

/// One spelling of accents, which macOS stores as separate characters.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// Two names that may be one, typed twice: they differ only in letter case, width, a final full
/// stop or leading zeros. Short names are left alone, as `a` and `A` are often meant to differ.
pub(super) fn lookalikes(names: &[String]) -> Option<[&str; 2]> {
    // Bit strings, such as the words of a tree, differ in their leading zeros on purpose.
    let decimal = names.iter().any(|name| name.bytes().any(|byte| !matches!(byte, b'0' | b'1')));
    let mut seen = FxHashMap::default();
    names.iter().find_map(|name| {
        let folded = match name.is_ascii() {
            true => name.to_ascii_lowercase(),
            false => name.nfkc().flat_map(char::to_lowercase).collect(),
        };
        let folded = folded.trim_end_matches('.');
        let key = match folded.bytes().all(|byte| byte.is_ascii_digit()) {
            true if decimal && !folded.is_empty() => folded.trim_start_matches('0'),
            false if folded.chars().filter(|c| c.is_alphabetic()).count() >= 3 => folded,
            _ => return None,
        };
        seen.insert(key.to_owned(), name).map(|other| [other.as_str(), name.as_str()])
    })
}

/// Whether a spreadsheet would run `cell` as a formula, were its leading apostrophes gone.
/// Writers put one more apostrophe before such a cell, and readers take one off.
pub(super) fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.starts_with(['=', '+', '-', '@']) && cell.parse::<i64>().is_err()
}
