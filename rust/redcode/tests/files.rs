//! Files as people save them, and what is read from them besides code.

mod common;

use common::{program, rules};
use corewars_redcode::{assemble, declared_ruleset, decode};

const CLEAN: &str =
    ";redcode-94\n;name Two Step\n;author Zoë\nstep equ 4\ngo add #step, 1\n jmp go\nend go\n";

#[test]
fn any_way_of_saving_gives_the_same_warrior() {
    let utf16 = CLEAN.encode_utf16().flat_map(u16::to_le_bytes);
    let variants = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace('\n', "\r\r\n").into_bytes(),
        CLEAN.replace('\n', " \t\n").into_bytes(),
        CLEAN.replace(' ', "\u{a0}").into_bytes(),
        CLEAN.replace(", ", ",\t").into_bytes(),
        CLEAN.replace("jmp go", &format!("jmp go ;{}", " long".repeat(700))).into_bytes(),
        CLEAN.trim_end().into(),
        format!("{}\u{1a}", CLEAN.trim_end()).into_bytes(),
        format!("{}\\", CLEAN.trim_end()).into_bytes(),
        [CLEAN.as_bytes(), b"; caf\xe9"].concat(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
    ];
    for bytes in variants {
        let text = decode(&bytes);
        assert_eq!(assemble(&text, &rules("94")), Ok(program("94", CLEAN)), "{text:?}");
        assert_eq!(declared_ruleset(&text), Some("94"));
    }
}

#[test]
fn name_author_and_strategy() {
    let plain = program("94", ";names x | ;name | dat 0 ;author Nobody");
    assert_eq!([plain.name, plain.author, plain.strategy], ["Unknown", "Anonymous", ""]);

    let source = ";name A | ;author B ; c | ;redcode | ;strategy one | ; STRATEGY two | dat 0 \
                  | end | ; Name  D  | ;redcode | ;name E";
    let full = program("94", source);
    assert_eq!([full.name, full.author, full.strategy], ["D", "B ; c", "one\ntwo"]);
}

#[test]
fn the_declared_ruleset() {
    for (source, name) in [
        (";redcode-94nop verbose", Some("94nop")),
        ("mail\n;redcode\n ;Redcode-tiny\n;redcode-nano", Some("tiny")),
        (";redcode-\n; redcode-94\n;redcode94\ndat 0 ;redcode-88", None),
    ] {
        assert_eq!(declared_ruleset(source), name, "{source}");
    }
}

#[test]
fn lines_and_labels() {
    let source = "two equ dat 1 | equ dat 2 | top two | i for 2 | x&i dat 1+\\ | 1 | rof | jmp top | last end";
    let warrior = program("94", source);
    assert_eq!(warrior.lines, [3, 3, 5, 5, 8]);
    let labels: Vec<_> = warrior.labels.iter().map(|(name, at)| (name.as_str(), *at)).collect();
    assert_eq!(labels, [("top", 0), ("x01", 2), ("x02", 3), ("last", 5)]);
}

#[test]
fn reading_the_match_is_noticed() {
    for (source, reads) in [
        ("dat ROUNDS", true),
        ("for WARRIORS | dat 0 | rof", true),
        (";assert WARRIORS == 2 | dat 0", true),
        ("dat w", true),
        ("w dat w, CORESIZE ; ROUNDS", false),
        ("unused equ ROUNDS | dat 0", false),
    ] {
        assert_eq!(program("94", source).reads_match, reads, "{source}");
    }
}
