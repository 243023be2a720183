//! The names in a source, and what each one means so far.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::{Index, IndexMut, Range};

use crate::Settings;
use crate::report::excerpt;
use crate::token::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Meaning {
    Undefined,
    /// Written as a label; what follows decides whether it is one, an EQU or a counter.
    Pending,
    Label(usize),
    Equ {
        /// Indices into the list of rows.
        rows: Range<usize>,
        /// Whether brackets around its text could change a value.
        loose: bool,
    },
    Counter(i64),
    Constant(i64),
    Curline,
}

/// Why a name that was written is not defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lapse {
    /// Its line had an error, so its uses need none of their own.
    Excused,
    FinishedCounter,
    TrailingLabel,
}

pub(crate) struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub meaning: Meaning,
    pub defined_at: Place,
    pub lapse: Option<Lapse>,
}

pub(crate) const PREDEFINED: [&str; 10] = [
    "CORESIZE",
    "MAXPROCESSES",
    "MAXCYCLES",
    "MAXLENGTH",
    "MINDISTANCE",
    "PSPACESIZE",
    "VERSION",
    "ROUNDS",
    "WARRIORS",
    "CURLINE",
];

pub(crate) struct Symbols<'a> {
    settings: &'a Settings,
    by_name: HashMap<Cow<'a, str>, Symbol>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Symbols<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, by_name: HashMap::with_capacity(48), entries: Vec::with_capacity(48) }
    }

    pub fn intern(&mut self, name: Cow<'a, str>) -> Symbol {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            let meaning = predefined(name, self.settings);
            let defined_at = Place::default();
            self.entries.push(Entry { name: name.clone(), meaning, defined_at, lapse: None });
            Symbol(self.entries.len() as u32 - 1)
        })
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self[symbol].name
    }

    /// A name made fit to quote in a message.
    pub fn shown(&self, symbol: Symbol) -> String {
        excerpt(self.name(symbol))
    }

    /// The names of the labels and EQUs.
    pub fn defined(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries
            .iter()
            .filter(|entry| matches!(entry.meaning, Meaning::Label(_) | Meaning::Equ { .. }))
            .map(|entry| &*entry.name)
    }
}

fn predefined(name: &str, settings: &Settings) -> Meaning {
    let value = match name {
        "CORESIZE" => settings.core_size,
        "MAXPROCESSES" => settings.max_processes,
        "MAXCYCLES" => settings.max_cycles,
        "MAXLENGTH" => settings.max_length,
        "MINDISTANCE" => settings.min_separation,
        "PSPACESIZE" => settings.pspace_size,
        "VERSION" => 92,
        "ROUNDS" => settings.rounds,
        "WARRIORS" => settings.warriors,
        "CURLINE" => return Meaning::Curline,
        _ => return Meaning::Undefined,
    };
    Meaning::Constant(value.into())
}

impl<'a> Index<Symbol> for Symbols<'a> {
    type Output = Entry<'a>;

    fn index(&self, symbol: Symbol) -> &Self::Output {
        &self.entries[symbol.0 as usize]
    }
}

impl IndexMut<Symbol> for Symbols<'_> {
    fn index_mut(&mut self, symbol: Symbol) -> &mut Self::Output {
        &mut self.entries[symbol.0 as usize]
    }
}
