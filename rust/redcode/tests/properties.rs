//! Seeded random checks, and the manual's examples.

mod common;

use std::panic::catch_unwind;

use common::promises::{check_listing, check_source};
use common::rules;
use corewars_redcode::{
    Mode, Modifier, Opcode, Program, Settings, assemble, declared_ruleset, listing,
};

const PRESETS: [&str; 3] = ["cw88lite", "88", "94"];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// An instruction that these settings accept.
    fn instruction(&mut self, settings: &Settings) -> String {
        loop {
            let modifier = format!(".{}", self.pick(&Modifier::ALL));
            let (opcode, modifier) = (self.pick(&Opcode::ALL), self.pick(&["", &modifier]));
            let [a, b] =
                [(); 2].map(|()| format!("{}{}", self.pick(&Mode::ALL), self.below(70_000)));
            let line = format!("{opcode}{modifier} {a}, {b}\n");
            if assemble(&line, settings).is_ok() {
                return line;
            }
        }
    }
}

#[test]
fn a_listing_assembles_back_to_itself() {
    let mut random = Random(1);
    for preset in PRESETS {
        for _ in 0..100 {
            let core_size = random.pick(&[2, 81, 8000, 65_536]);
            let settings = Settings { core_size, ..rules(preset) };
            let source: String =
                (0..=random.below(5)).map(|_| random.instruction(&settings)).collect();
            let program = assemble(&source, &settings).unwrap();
            let start = random.below(core_size as usize) as u16;
            let pin = random.pick(&[None, Some(0), Some(-7), Some(i64::MIN), Some(i64::MAX)]);
            let pin = pin.filter(|_| preset == "94");
            check_listing(&Program { start, pin, ..program }, &settings);
        }
    }
}

#[test]
fn a_listing_is_signed_and_in_its_dialect() {
    for (preset, expected) in [
        ("94", "ORG 1\nMOV.I  $-1, @4000\nADD.AB #4, $-3999\n"),
        ("88", "MOV $-1, @4000\nADD #4, $-3999\nEND 1\n"),
        ("cw88lite", "ORG 1\nMOV $-1, @4000\nADD #4, $-3999\n"),
    ] {
        let code = common::program(preset, "mov -1, @4000 | add #4, 4001").instructions;
        assert_eq!(listing(&code, 1, None, rules(preset).dialect, 8000), expected);
    }
}

#[test]
fn junk_gives_a_warrior_or_well_formed_errors() {
    let words = "mov dat jmp mvo fro for rof equ equ org end pin aa aa bb i q CURLINE CORESIZE \
                 0 1 2 99999999999999999999 + - * / % ( ) , , . : & = ! < > # @ { | ; \\ é \u{1b} \0 \
                 ;assert ;redcode ;name";
    let mut pieces: Vec<_> = words.split(' ').collect();
    pieces.extend([
        "\n",
        "\n",
        "\n",
        "\r",
        "\ndat ",
        "\ndat ",
        "\naa equ ",
        "\nbb equ ",
        "\ni for 2\n",
    ]);
    let mut random = Random(2);
    for _ in 0..30_000 {
        let mut source = String::new();
        for _ in 0..random.below(24) {
            source += random.pick(&pieces);
            source += random.pick(&["", " ", " "]);
        }
        let settings = rules(random.pick(&PRESETS));
        assert!(catch_unwind(|| check_source(&source, &settings)).is_ok(), "{source:?}");
    }
}

#[test]
fn the_manuals_examples_assemble_without_warnings() {
    let manual = include_str!("../../../docs/redcode.md");
    for block in manual.split("```redcode").skip(1) {
        let source = block.split("```").next().unwrap();
        let warrior = common::program(declared_ruleset(source).unwrap_or("94"), source);
        assert_eq!(warrior.warnings, [], "{source}");
    }
}
