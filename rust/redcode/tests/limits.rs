//! Each limit accepts its own value and refuses the next, on a small stack.

mod common;

use corewars_redcode::{MAX_SOURCE_BYTES, Settings, assemble};

/// The code and message of the last error, if there is any.
fn refusal(source: String) -> Option<(&'static str, String)> {
    let settings = Settings { max_length: 5000, ..Settings::default() };
    let thread = std::thread::Builder::new().stack_size(256 * 1024);
    let result = thread.spawn(move || assemble(&source, &settings)).unwrap().join().unwrap();
    result.err()?.pop().map(|error| (error.code, error.message))
}

#[track_caller]
fn assert_limit(code: &str, limit: usize, source: impl Fn(usize) -> String) {
    assert_eq!(refusal(source(limit)), None);
    let (found, message) = refusal(source(limit + 1)).expect(code);
    assert_eq!(found, code);
    assert!(message.contains("limit") && message.contains(&limit.to_string()), "{message}");
}

/// `e0` is `first`, and each later EQU is `step` with `@` for the one before.
fn chain(first: &str, step: &str, length: usize) -> String {
    let link = |n: usize| format!("e{n} equ {}\n", step.replace('@', &format!("e{}", n - 1)));
    format!("e0 equ {first}\n{}", (1..length).map(link).collect::<String>())
}

#[test]
fn at_each_limit_and_past_it() {
    assert_limit("source_limit", MAX_SOURCE_BYTES, |n| format!("dat 0{}", "\n".repeat(n - 5)));
    assert_limit("line_limit", 4096, |n| format!("dat 0;{}", "x".repeat(n - 6)));
    assert_limit("line_limit", 4096, |n| format!("dat {}1", "-\\\n".repeat(n - 5)));
    assert_limit("for_depth_limit", 32, |n| "for 1\n".repeat(n) + "dat 0\n" + &"rof\n".repeat(n));
    assert_limit("for_step_limit", 100_000, |n| {
        format!("for 50000\nrof\nfor {}\nrof\ndat 0", n - 50_000)
    });
    assert_limit("equ_depth_limit", 64, |n| chain("1", "@", n) + &format!("dat e{}", n - 1));
    assert_limit("equ_depth_limit", 64, |n| chain("dat 1", "@", n) + &format!("e{}", n - 1));
    assert_limit("bracket_limit", 128, |n| format!("dat {}1{}", "(".repeat(n), ")".repeat(n)));
    assert_limit("length_limit", 1000, |n| format!("for {n}\ndat 0\nrof"));
}

#[test]
fn the_rules_limit_the_length() {
    let errors = common::errors("94", &"dat 0\n".repeat(103));
    assert_eq!(common::summary(&errors), "101:1 length_limit");
    assert_eq!(errors[0].message, "the warrior has 103 instructions; the length limit is 100");
}

#[test]
fn devious_sources() {
    let labels: String = (0..5000).map(|n| format!("label_{n} equ 1\n")).collect();
    let unknown: String = (0..900).map(|n| format!("dat lable_{n}, lable_{n}x\n")).collect();
    for (source, code) in [
        (chain("1", "@+@", 40) + "dat e39", "equ_substitution_limit"),
        (chain("1", "@+@", 19) + "dat e18", "expansion_limit"),
        (chain("dat 0", "@\nequ @", 40) + "e39", "length_limit"),
        ("for 1000\n".repeat(4) + &"rof\n".repeat(4), "for_step_limit"),
        ("for 1000000000\nrof".into(), "for_step_limit"),
        (format!("for 50000\nfor 0\n{}rof\nrof", "text\n".repeat(9000)), "expansion_limit"),
        (format!("for 50000\n{}rof", "org 1\n".repeat(9000)), "expansion_limit"),
        (format!("i for 50000\n{}&i equ 1\nrof", "x".repeat(4000)), "expansion_limit"),
        (format!("i for 50000\nx&i\nrof\n{}", "equ\n".repeat(60_000)), "expansion_limit"),
        (labels + &unknown, "too_many_errors"),
    ] {
        assert_eq!(refusal(source).expect(code).0, code);
    }
}

#[test]
fn values_beyond_64_bits() {
    for value in [
        "9223372036854775808",
        "9223372036854775807+1",
        "4294967296*4294967296",
        "(-9223372036854775807-1)/-1",
        "-(-9223372036854775807-1)",
        "9999999999 9999999999",
    ] {
        assert_eq!(refusal(format!("dat {value}")).expect(value).0, "overflow");
    }
    assert_eq!(refusal("dat 9223372036854775807".into()), None);
}
